#include "driver/cli/ShardRunners.h"

namespace cudalint {

using namespace llvm;

Error ShareRunner::review(Plan &plan, Sources &sources) {
  if (Error error = data_.agreeOn(plan, sources))
    return error;
  keepShareOfJobs(plan, shard_, sources);
  return Error::success();
}

std::vector<UnitResult> ShareRunner::run(ArrayRef<UnitJob> jobs, Sources &sources) {
  return WholeRunRecorder(runner_, data_, std::exchange(isFirstPass_, false)).run(jobs, sources);
}

Error SameShareRunner::review(Plan &plan, Sources &) {
  keepJobs(plan, [&](const UnitJob &job) { return data_.resultOf(job) != nullptr; });
  return Error::success();
}

std::vector<UnitResult> WholeRunRecorder::run(ArrayRef<UnitJob> jobs, Sources &sources) {
  std::vector<UnitResult> results = runner_.run(jobs, sources);
  if (keepsResults_)
    for (const auto &[job, result] : zip(jobs, results))
      data_.add(job, result);
  return results;
}

std::vector<UnitResult> MergeRunner::run(ArrayRef<UnitJob> jobs, Sources &sources) {
  for (const UnitJob &job : jobs)
    if (const UnitResult *stored = data_.resultOf(job))
      workers_.remember(job, *stored);
  return workers_.run(jobs, sources);
}

} // namespace cudalint
