// Finds accesses whose address is not a multiple of their size.
#pragma once

#include "analysis/models/Accesses.h"

namespace cudalint {

/// Where a buffer may start anywhere, it takes two accesses that no start would suit.
std::vector<Misalignment> findMisalignments(const Trace &trace, Space space, const KernelSource &source);

} // namespace cudalint
