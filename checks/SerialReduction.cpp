// serial-reduction: one thread accumulates many elements while the rest of its block idles.
#include "checks/Checks.h"
#include "checks/Wording.h"

namespace cudalint {

void checkSerialReduction(const KernelFacts &kernel, Findings &findings) {
  // One partial sum for each warp is what a parallel reduction ends with.
  constexpr uint64_t kFewestElements = 64;
  for (const SerialSum &sum : kernel.serialSums) {
    if (!kernel.isRealLaunch() || sum.elements < kFewestElements)
      continue;
    findings.add(sum.where,
                 llvm::formatv("one thread accumulates {0} elements",
                               sum.guessed ? "a run-time number of" : std::to_string(sum.elements)),
                 llvm::formatv("{0} takes them one after another while the other {1} idle",
                               threadName(kernel.block, sum.thread), kernel.block.count() - 1),
                 "let each thread take a share, and combine the shares with shuffles or cub::BlockReduce", sum.guessed);
    findings.weigh(sum.work * (1 - 1 / static_cast<double>(std::min(sum.elements, kernel.block.count()))));
  }
}

} // namespace cudalint
