// Lints the files of a plan: runs them, runs again those that others tell more about, and merges what they say.
#pragma once

#include "driver/engine/Report.h"

namespace cudalint {

/// Returns one result for each job, in their order.
using RunJobs = llvm::function_ref<std::vector<UnitResult>(llvm::ArrayRef<UnitJob>)>;

/// Calls `run` twice: with the plan's jobs, and then with the few that their results call for.
Report lint(Plan &plan, Sources &sources, RunJobs run);

} // namespace cudalint
