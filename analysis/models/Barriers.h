// Finds block barriers that only some of the running threads reach.
#pragma once

#include "analysis/models/TraceGaps.h"

namespace cudalint {

struct BarrierFacts {
  std::vector<DivergentBarrier> divergent; ///< The first time for each barrier.
  /// The first barrier that some threads passed while others were still running elsewhere, or null.
  /// A warp sync that lanes reach along different branches counts too.
  const llvm::Instruction *irregular = nullptr;
  TraceGaps gaps;
};

/// It takes block barriers to be the only way in which threads wait for each other.
BarrierFacts findDivergentBarriers(const Trace &trace, const KernelSource &source);

/// The first of `waits` that lies between the same two barriers as a store to shared memory, and so may be how threads
/// of one block hand data over. Null if none does.
const llvm::Instruction *findHandOver(const Trace &trace,
                                      const llvm::SmallPtrSetImpl<const llvm::Instruction *> &waits);

} // namespace cudalint
