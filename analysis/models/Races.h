// Finds pairs of threads that touch one shared byte with nothing to order them, where one of the two writes.
#pragma once

#include "analysis/models/Ordering.h"

namespace cudalint {

struct RacingPair {
  Touch first, second; ///< In the order of the simulation.
  int64_t offset = 0;
  bool isVolatile = false;
};

struct RaceFacts {
  std::vector<RacingPair> races; ///< One for each pair of sites, within a warp and between warps.
  /// Threads store to one place. That is harmless if the values are equal, which only a trace with values can tell.
  bool hasOverwrites = false;
};

RaceFacts findRaces(const Trace &trace, const Ordering &ordering, const SharedBuffers &buffers);

} // namespace cudalint
