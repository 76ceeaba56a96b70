// divergent-barrier: a block barrier that only some of the running threads reach.
#include "checks/Checks.h"
#include "checks/Wording.h"

namespace cudalint {

void checkDivergentBarrier(const KernelFacts &kernel, Findings &findings) {
  if (!kernel.isRealLaunch())
    return;
  for (const DivergentBarrier &barrier : kernel.divergentBarriers)
    findings.add(barrier.where,
                 llvm::formatv("only {0} of {1} running threads reach this barrier", barrier.arriving,
                               barrier.arriving + barrier.absent),
                 llvm::formatv("{0} waits here, while {1} goes on without it",
                               threadName(kernel.block, barrier.arrivingThread, barrier.isInLastBlock),
                               threadName(kernel.block, barrier.absentThread)),
                 "move the barrier out of the condition, or use __syncwarp() if only one warp takes part");
}

} // namespace cudalint
