// Shows people one mistake once: where several kernels have it in one helper, or several accesses suffer from it.
#pragma once

#include "driver/engine/Report.h"

namespace cudalint {

/// Such as "shared-race scan.cu:40 scan". It is equal for the findings that one change cures.
std::string causeOf(const Finding &finding);

/// The finding that stays names the other kernels and lines, and has the share of all its lines. No verdict from a GPU
/// is lost.
Report withoutRepeats(Report report);

} // namespace cudalint
