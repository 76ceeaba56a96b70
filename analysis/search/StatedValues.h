// Puts the values that the user states for a kernel's arguments into a launch.
#pragma once

#include "core/KernelSource.h"
#include "core/Launch.h"

namespace cudalint {

/// One launch for each combination of the stated values that `written` leaves open and its conditions admit. What the
/// host code computes from those values follows. Empty if it leaves none open.
std::vector<Launch> withStatedValues(const Launch &written, const KernelSource &source, const StatedLaunches &stated);

} // namespace cudalint
