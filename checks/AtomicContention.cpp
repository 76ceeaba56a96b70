// atomic-contention: every thread adds to one global address, where one addition for each block would do.
#include "checks/Checks.h"
#include "checks/Wording.h"

namespace cudalint {

void checkAtomicContention(const KernelFacts &kernel, Findings &findings) {
  for (const ContendedAtomic &atomic : kernel.contendedAtomics) {
    Finding &finding =
        findings.add(atomic.where, "every thread adds to one element of " + bufferName({.buffer = atomic.buffer}),
                     llvm::formatv("{0} threads of {1} block queue for the same address", atomic.threads,
                                   atomic.isOfWholeGrid ? "every" : "a"),
                     "add the values up within the block first, and let one thread make the atomic", atomic.guessed);
    finding.buffer = atomic.buffer;
    if (atomic.followsOpenLoop)
      finding.severity = Severity::Note;
    findings.weigh(atomic.waste);
  }
}

} // namespace cudalint
