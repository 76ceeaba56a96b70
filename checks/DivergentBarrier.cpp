// divergent-barrier: a block barrier that only some of the running threads reach.
#include "checks/Checks.h"
#include "checks/Wording.h"

namespace cudalint {
namespace {

constexpr const char *kAdvice =
    "move the barrier out of the condition, or use __syncwarp() if only one warp takes part";

Finding &addSure(const KernelFacts &kernel, const DivergentBarrier &barrier, Findings &findings) {
  return findings.add(barrier.where,
                      llvm::formatv("only {0} of {1} running threads reach this barrier", barrier.arriving,
                                    barrier.arriving + barrier.absent),
                      llvm::formatv("{0} waits here, while {1} goes on without it{2}",
                                    threadName(kernel.block, barrier.arrivingThread, barrier.block),
                                    threadName(kernel.block, barrier.absentThread),
                                    barrier.detour ? " after " + detourName(*barrier.detour, barrier.where.place) : ""),
                      kAdvice);
}

Finding &addOfData(const DivergentBarrier &barrier, const Detour &detour, Findings &findings) {
  Finding &finding = findings.add(barrier.where, "data decides which threads reach this barrier",
                                  llvm::formatv("{0} depends on each thread's own element; where the elements differ, "
                                                "some threads wait here while others go on without it",
                                                detourName(detour, barrier.where.place)),
                                  kAdvice);
  finding.severity = Severity::Warning;
  return finding;
}

} // namespace

void checkDivergentBarrier(const KernelFacts &kernel, Findings &findings) {
  if (!kernel.isRealLaunch())
    return;
  for (const DivergentBarrier &barrier : kernel.divergentBarriers) {
    Finding &finding = barrier.needsData && barrier.detour ? addOfData(barrier, *barrier.detour, findings)
                                                           : addSure(kernel, barrier, findings);
    finding.cause = barrier.detour.value_or(Detour()).place;
  }
}

} // namespace cudalint
