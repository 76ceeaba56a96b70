// redundant-fill: many threads store the same values to the same shared elements.
#include "checks/Checks.h"
#include "checks/Wording.h"

namespace cudalint {

void checkRedundantFill(const KernelFacts &kernel, Findings &findings) {
  for (const SharedAccess &store : kernel.sharedAccesses)
    if (const std::optional<RepeatedFill> &fill = store.repeatedFill;
        fill && !store.isLibrarys && fill->elements >= findings.thresholds.fillElements) {
      Finding &finding = findings.add(
          store, llvm::formatv("many threads store the same values to '{0}'", kernel.bufferOf(store).declaration.name),
          llvm::formatv("{0} elements are each stored by up to {1} threads, where one would do", fill->elements,
                        fill->threads),
          "share the stores out: let each thread start at its own index and step by the block's size", fill->guessed);
      finding.cause = finding.bufferPlace;
      finding.weight = fill->elements * fill->threads;
      findings.weigh(fill->work * (1 - 1.0 / fill->threads));
    }
}

} // namespace cudalint
