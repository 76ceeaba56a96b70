// Where the engine's jobs are done: in worker processes, in this process, or on other machines.
#pragma once

#include "driver/engine/Plan.h"

namespace cudalint {

class JobRunner {
public:
  virtual ~JobRunner() = default;

  /// Sees the plan before any of its jobs. It may refuse the plan, or leave only a share of it.
  virtual llvm::Error review(Plan &, Sources &) { return llvm::Error::success(); }
  /// One result for each job, in their order.
  virtual std::vector<UnitResult> run(llvm::ArrayRef<UnitJob> jobs, Sources &sources) = 0;
};

/// Does one job after another with no limits and no stored results, where a debugger or a monitor can follow them.
class InProcessRunner : public JobRunner {
public:
  InProcessRunner(const Environment &environment, Monitor &monitor) : environment_(environment), monitor_(monitor) {}

  std::vector<UnitResult> run(llvm::ArrayRef<UnitJob> jobs, Sources &) override {
    std::vector<UnitResult> results;
    for (const UnitJob &job : jobs)
      results.push_back(analyseUnit(job, environment_, monitor_, {}));
    return results;
  }

private:
  const Environment &environment_;
  Monitor &monitor_;
};

} // namespace cudalint
