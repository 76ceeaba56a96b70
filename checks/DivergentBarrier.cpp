// divergent-barrier: a block barrier that only some of the running threads reach, or a wait that never ends.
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

Finding &addEndless(const KernelFacts &kernel, const DivergentBarrier &wait, const BarrierCounts &counts,
                    Findings &findings) {
  const bool lacksArrivals = counts.arrived < counts.expected;
  const std::string state = lacksArrivals ? llvm::formatv("gets {0} of the {1} {2} that it counts", counts.arrived,
                                                          counts.expected, counts.isNamed ? "threads" : "arrivals")
                                                .str()
                                          : llvm::formatv("expects {0} bytes {1} than its copies bring",
                                                          std::abs(counts.bytes), counts.bytes > 0 ? "more" : "fewer")
                                                .str();
  return findings.add(wait.where, "this wait never ends",
                      llvm::formatv("{0} waits here for {1} that {2}, and every other thread waits or has exited",
                                    threadName(kernel.block, wait.arrivingThread, wait.block),
                                    counts.isNamed ? "a barrier" : "a phase of an mbarrier", state),
                      !lacksArrivals ? "make the expected bytes the sum of the copies' sizes"
                      : counts.hasBegun()
                          ? "make the barrier's count the number of threads that arrive"
                          : "check that this stage gets its arrival first, and that the wait names the right phase");
}

} // namespace

void checkDivergentBarrier(const KernelFacts &kernel, Findings &findings) {
  if (!kernel.isRealLaunch())
    return;
  for (const DivergentBarrier &barrier : kernel.divergentBarriers) {
    Finding &finding = barrier.counts                        ? addEndless(kernel, barrier, *barrier.counts, findings)
                       : barrier.needsData && barrier.detour ? addOfData(barrier, *barrier.detour, findings)
                                                             : addSure(kernel, barrier, findings);
    finding.cause = barrier.detour.value_or(Detour()).place;
  }
}

} // namespace cudalint
