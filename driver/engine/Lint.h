// The engine: turns sources, on the disk or in memory, into a report. It knows no command line.
#pragma once

#include "driver/engine/JobRunner.h"
#include "driver/engine/Report.h"

namespace cudalint {

/// The configuration's checks, severities and exclusions have been applied; comments, baselines and `--since` have not.
/// `runner` runs the plan's jobs, and then, in one or more rounds, the few that their results call for.
llvm::Expected<Report> lint(const LintSettings &settings, Sources &sources, JobRunner &runner);

} // namespace cudalint
