// Tells whether a kernel's barriers also order its accesses to global memory, so that a fix must keep them.
#pragma once

#include "analysis/models/Accesses.h"

namespace cudalint {

GlobalOrdering globalOrderingOf(const Trace &trace);

} // namespace cudalint
