// Finds block barriers that only some of the running threads reach.
#pragma once

#include "analysis/models/Accesses.h"

namespace cudalint {

/// The first time for each barrier. It takes block barriers to be the only way in which threads wait for each other.
std::vector<DivergentBarrier> findDivergentBarriers(const Trace &trace, const KernelSource &source);

} // namespace cudalint
