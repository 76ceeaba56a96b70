// Notices a global access whose index has wrapped, and finds the arithmetic at which it did.
#pragma once

#include "analysis/sim/Trace.h"

namespace cudalint {

/// Adds to `Trace::wraps` if the access that was recorded last has one. `address` is the one that it starts at.
void noteWrap(Trace &trace, const std::vector<BlockValue> &registers, BlockValue address);

} // namespace cudalint
