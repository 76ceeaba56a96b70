// Finds block barriers that only some of the running threads reach.
#pragma once

#include "analysis/models/Ordering.h"
#include "analysis/models/TraceGaps.h"

namespace cudalint {

struct BarrierFacts {
  std::vector<DivergentBarrier> divergent; ///< The first time for each barrier.
  /// The first barrier that some threads passed while others were still running elsewhere, or null.
  /// A warp sync that lanes reach along different branches counts too.
  const llvm::Instruction *irregular = nullptr;
  TraceGaps gaps;
};

/// It takes the trace to hold every barrier for the whole block.
BarrierFacts findDivergentBarriers(const Trace &trace, const KernelSource &source);

/// The wait at a named barrier or an mbarrier that can never end, if no guess is to blame for that.
std::optional<DivergentBarrier> findEndlessWait(const Trace &trace, const KernelSource &source);

/// Whether a lock or a flag lies between the same two barriers as a store to shared memory, and so may be how threads
/// of one block hand data over.
bool mayHandOver(const Ordering &ordering, const Trace &trace);

} // namespace cudalint
