// What the formats say of a run of the user's program.
#pragma once

#include "driver/report/formats/Presentation.h"

namespace cudalint {

/// Such as "the program ran 1200 kernels, for 310 ms of GPU time". Empty without a run.
std::string runTotalsOf(const Report &report);
/// A table of the user's kernels by their time, and one of the fixes by what they save. Each line is printable.
std::vector<std::string> runTablesOf(const Report &report, PathStyle style);

/// One for each fix that `validate --fix` applied, with what it saved.
std::vector<std::string> appliedLinesOf(const Report &report, PathStyle style);

} // namespace cudalint
