// single-thread-fill: one thread fills a shared buffer while the rest of the block waits.
#include "checks/Checks.h"
#include "checks/Wording.h"

namespace cudalint {

void checkSingleThreadFill(const KernelFacts &kernel, Findings &findings) {
  for (const SharedAccess &store : kernel.sharedAccesses) {
    // One lane of each warp is one thread only in the launches that have a single warp.
    if (store.isByManyThreads && store.where.frames.size() == 1)
      findings.refute(store.where.place);
    const std::optional<SoloFill> &fill = store.soloFill;
    if (!fill || store.isLibrarys || fill->elements < findings.thresholds.fillElements || fill->needsEarlierStep ||
        !fill->isReadByOthers)
      continue;
    const std::string count = fill->isOpenEnded ? "a run-time number of" : std::to_string(fill->elements);
    Finding &finding = findings.add(
        store,
        llvm::formatv("one thread fills '{0}' with {1} elements", kernel.bufferOf(store).declaration.name, count),
        llvm::formatv("{0} stores them one after another while the other {1} wait",
                      threadName(kernel.block, fill->thread), kernel.block.count() - 1),
        "share the stores out: let each thread start at its own index and step by the block's size", fill->guessed);
    finding.cause = finding.bufferPlace;
    finding.weight = fill->elements;
    findings.weigh(fill->work * (1 - 1 / static_cast<double>(std::min(fill->elements, kernel.block.count()))));
  }
}

} // namespace cudalint
