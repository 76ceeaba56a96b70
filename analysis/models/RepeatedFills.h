// Finds stores with which many threads put the same values in the same shared elements, between two barriers.
#pragma once

#include "analysis/models/Ordering.h"

namespace cudalint {

/// For each store, the interval in which it repeats the most elements. It sees only the values that the trace holds.
ByAccess<RepeatedFill> findRepeatedFills(const Trace &trace, const Ordering &ordering, const SharedBuffers &buffers);

} // namespace cudalint
