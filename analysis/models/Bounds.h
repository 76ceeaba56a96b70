// Finds accesses outside their shared buffer.
#pragma once

#include "analysis/models/TraceGaps.h"

namespace cudalint {

/// The first event in which an access goes wrong, and one thread of it that does.
struct Fault {
  const Event *event = nullptr;
  Witness witness;
};

struct BoundsFacts {
  ByAccess<Fault> faults;                 ///< Those that rest on no guess.
  bool leavesBuffer = false;              ///< Some access does, if only on a path that a guess chose.
  llvm::DenseMap<ObjectId, int64_t> ends; ///< Of the furthest access to each buffer.
  TraceGaps gaps;
};

/// Dynamic shared memory of unknown size is taken to be as large as any can be.
BoundsFacts findOutOfBounds(const Trace &trace, const DistinctAccesses &blocks, const SharedBuffers &buffers,
                            const Launch &launch);

} // namespace cudalint
