// Gets each file's result, from the cache where nothing that it depends on has changed, and else from a worker.
#pragma once

#include "driver/engine/UnitJob.h"
#include "driver/engine/Workers.h"
#include "driver/workspace/Sources.h"

namespace cudalint {

/// The cache holds the results and the precompiled headers. Past this size the least recently used are removed.
constexpr uint64_t kMaxCacheBytes = uint64_t{2} << 30;

class UnitRunner {
public:
  UnitRunner(const Environment &environment, const WorkerLimits &limits, bool usesCache, Sources &sources)
      : environment_(environment), limits_(limits), usesCache_(usesCache && !environment.cache.empty()),
        sources_(sources) {}

  /// One result for each job, in their order.
  std::vector<UnitResult> run(llvm::ArrayRef<UnitJob> jobs);

  /// Called with the files done and the files in all, as workers finish.
  std::function<void(size_t, size_t)> onProgress;

private:
  std::string entryPath(const UnitJob &job) const;
  std::string stateOf(const std::string &dependency);
  std::map<std::string, std::string> dependenciesOf(const UnitJob &job, const ParseRecord &record);
  std::optional<UnitResult> lookUp(const UnitJob &job);
  void remember(const UnitJob &job, const UnitResult &result);

  const Environment &environment_;
  WorkerLimits limits_;
  bool usesCache_;
  Sources &sources_;
  std::map<std::string, std::string> stamps_;
};

} // namespace cudalint
