// Lints the paths of a command line: plans the files, runs them, and merges what they say.
#pragma once

#include "driver/Report.h"
#include "driver/UnitRunner.h"

namespace cudalint {

llvm::Expected<Report> lint(const Options &options, Sources &sources, UnitRunner &runner);

} // namespace cudalint
