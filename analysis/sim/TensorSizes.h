// Works out the sizes of tensor copies. The host's tensor map holds them, and the kernel shows them only indirectly.
#pragma once

#include "analysis/sim/Trace.h"

namespace cudalint {

/// Sets the width of each tensor copy's event. All copies through one map have one size. For loads it follows from the
/// bytes that their mbarriers expect and from the room between their targets, and for stores from what the kernel
/// wrote.
void sizeTensorCopies(Trace &trace, std::optional<uint64_t> dynamicBytes);

} // namespace cudalint
