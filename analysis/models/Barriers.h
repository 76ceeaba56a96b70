// Finds block barriers that only some of the running threads reach.
#pragma once

#include "analysis/models/TraceGaps.h"

namespace cudalint {

struct BarrierFacts {
  std::vector<DivergentBarrier> divergent; ///< The first time for each barrier.
  /// The first barrier that some threads passed while others were still running elsewhere, or null.
  const llvm::Instruction *irregular = nullptr;
  TraceGaps gaps;
};

/// It takes block barriers to be the only way in which threads wait for each other.
BarrierFacts findDivergentBarriers(const Trace &trace, const KernelSource &source);

} // namespace cudalint
