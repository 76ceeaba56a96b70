// Gets each file's result from earlier in this run, from the cache, or else from a worker process.
#pragma once

#include "driver/engine/JobRunner.h"
#include "driver/engine/ResultCache.h"
#include "driver/engine/Workers.h"

namespace cudalint {

class WorkerRunner : public JobRunner {
public:
  WorkerRunner(const Environment &environment, const WorkerLimits &limits, bool usesCache)
      : environment_(environment), limits_(limits), usesCache_(usesCache) {}

  std::vector<UnitResult> run(llvm::ArrayRef<UnitJob> jobs, Sources &sources) override;
  /// Takes a result from elsewhere as the job's. The files on the disk must not change while the runner lives.
  void remember(const UnitJob &job, UnitResult result);

  /// Called with the files done and the files in all, as workers finish.
  std::function<void(size_t, size_t)> onProgress;

private:
  struct Failure {
    const UnitJob *job = nullptr;
    bool hasCrashed = false;
  };

  /// Returns those that failed.
  std::vector<Failure> analyse(llvm::ArrayRef<const UnitJob *> jobs, ResultCache &cache,
                               const Environment &environment);

  const Environment &environment_;
  WorkerLimits limits_;
  bool usesCache_;
  std::map<std::string, UnitResult> results_; ///< By `hashOf` the job.
};

} // namespace cudalint
