// The estimate of a kernel's time, by which performance findings are ranked and fixes are judged.
#pragma once

#include "core/Launch.h"

namespace cudalint {

/// What some code asks of a multiprocessor, for one thread block.
struct Work {
  double instructions = 0; ///< Issued for one warp each. A slow one counts several times.
  double wavefronts = 0;   ///< Through shared memory and the L1 cache, which are one unit.
  double sectors = 0;      ///< Of 32 bytes, to or from the L2 cache.
  double latency = 0;      ///< The cycles that the block needs for it even with the multiprocessor to itself.

  Work &operator+=(const Work &other);
  Work operator*(double factor) const;
};

/// The cost of one launch, in cycles of a Hopper multiprocessor for each block.
struct Cost {
  Work work;
  unsigned residentBlocks = 1; ///< Those that share a multiprocessor, and hide each other's latency.

  double cycles() const;
  /// The share of the time that would be saved without this part of the work.
  double shareOf(const Work &waste) const;
  /// The same if nothing else could go on meanwhile, in this grid or in a larger one. No GPU or input should exceed it
  /// by much.
  double largestShareOf(const Work &waste) const;
};

/// For a grid that is not known, as many as fit.
unsigned residentBlocksOf(Dim3 block, std::optional<Dim3> grid, uint64_t sharedBytes, unsigned registers);

} // namespace cudalint
