// Finds pairs of threads that touch one shared byte with nothing to order them, where one of the two writes.
#pragma once

#include "analysis/models/ThreadOrder.h"
#include "analysis/models/TraceGaps.h"

namespace cudalint {

struct RacingPair {
  Touch first, second; ///< In the order of the simulation.
  int64_t offset = 0;
  bool isVolatile = false;
  bool needsData = false, spansShuffle = false;
};

struct RaceFacts {
  std::vector<RacingPair> races; ///< One for each pair of sites, within a warp and between warps.
  /// Threads store to one place. That is harmless if the values are equal, which only a trace with values can tell.
  bool hasOverwrites = false;
  TraceGaps gaps; ///< Pairs that were passed over, as a flag or as stores of values that may be equal.
};

/// The races that surely happen.
RaceFacts findRaces(const Trace &trace, const Ordering &ordering, const SharedBuffers &buffers);

/// The further races between lanes that only a shuffle or a vote keeps together.
std::vector<RacingPair> findRacesAcrossShuffles(const Trace &trace, const SharedBuffers &buffers,
                                                llvm::ArrayRef<RacingPair> sure);

/// The further races that some data would cause, by sending threads one way or by ending a loop.
std::vector<RacingPair> findRacesOfData(const Trace &trace, const SharedBuffers &buffers,
                                        llvm::ArrayRef<RacingPair> sure);

/// The further pairs that would race at worst: if every access that data guards ran, no such barrier did, a warp
/// sync of unknown lanes ordered nothing, or a loop whose count was guessed did not run at all. With none, those doubts
/// are no gaps.
TraceGaps findPossibleRaces(const Trace &trace, const SharedBuffers &buffers, llvm::ArrayRef<RacingPair> sure);

} // namespace cudalint
