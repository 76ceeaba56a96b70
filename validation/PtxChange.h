// A change to a kernel's instructions that serves only a measurement, and is never offered as a fix.
#pragma once

#include "core/SourcePlace.h"

#include <set>

namespace cudalint {

struct PtxChange {
  enum class Kind : uint8_t {
    Conflicts,    ///< Lanes that share a bank use one word of it.
    Scattering,   ///< The lanes of a warp use neighbouring elements of global memory.
    SharedStores, ///< They go, and with them whatever only they needed.
    SharedTrip,   ///< Shared loads and stores are issued, but do nothing.
    Contention,   ///< Only one thread of each block makes the atomic.
    Faults,       ///< Accesses and barriers do nothing.
    Pauses,       ///< Half of the warps wait before an access, and others in each launch. All wait before a barrier.
  };

  Kind kind = Kind::Conflicts;
  std::set<SourcePlace> loads, stores; ///< The lines of the accesses; a barrier counts as a store. Columns are 0.
};

} // namespace cudalint
