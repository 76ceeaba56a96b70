// Describes a kernel's use of global memory in the source's terms, and leaves out what its author could not act on.
#pragma once

#include "analysis/models/Accesses.h"

namespace cudalint {

struct GlobalFacts {
  ByAccess<GlobalAccess> accesses;
  Guesses possibleStrides = 0; ///< Unknown arguments that scale a global address and bound nothing, and so may be 1.
};

GlobalFacts findGlobalAccesses(const PreparedKernel &kernel, const Trace &trace);

/// The pointer parameters that the kernel stores through, and uses in no other way.
std::vector<unsigned> writeOnlyParametersOf(const PreparedKernel &kernel);

} // namespace cudalint
