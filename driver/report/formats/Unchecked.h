// What the report formats say of the code that was not checked.
#pragma once

#include "driver/report/formats/Presentation.h"

namespace cudalint {

/// For each kernel that `isListed`: a line if it was skipped, and else a line for each gap, with the checks it touches.
std::vector<std::string> gapLinesOf(const Report &report, PathStyle style,
                                    llvm::function_ref<bool(const KernelEntry &)> isListed);
/// Those of every kernel or, under `--since`, of the changed ones.
std::vector<std::string> gapLinesOf(const Report &report, PathStyle style);

/// For each set of assumed flags, a line such as "-std=c++20 was assumed, to cure errors in a.cu and 2 more files".
std::vector<std::string> assumptionLinesOf(const Report &report);

/// Such as "races: checked in 31 of the 40 kernels that use shared memory". Empty if no such kernel was to be checked.
std::string raceTotalsOf(const Report &report);

/// Whether a code host should show that the kernel was not checked: it fails the run, or a change has it skipped.
bool deservesAnnotation(const KernelEntry &kernel);
/// Such as "kernel 'scan' was skipped: ...".
std::string annotationOf(const KernelEntry &kernel);

/// Where a run looked, if it found no kernel. Otherwise empty.
std::string emptyRunOf(const Report &report);

} // namespace cudalint
