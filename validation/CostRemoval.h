// What to take out of a kernel to see what a finding costs. The results of such a version are wrong.
#pragma once

#include "core/SourcePlace.h"

#include <set>

namespace cudalint {

struct CostRemoval {
  enum class Kind : uint8_t {
    Conflicts,    ///< Lanes that share a bank use one word of it.
    Scattering,   ///< The lanes of a warp use neighbouring elements of global memory.
    SharedStores, ///< They go, and with them whatever only they needed.
    SharedTrip,   ///< Shared loads and stores are issued, but do nothing.
    Contention,   ///< Only one thread of each block makes the atomic.
  };

  Kind kind = Kind::Conflicts;
  std::set<SourcePlace> loads, stores; ///< The lines of the accesses. Columns are 0.
};

} // namespace cudalint
