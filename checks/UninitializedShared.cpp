// uninitialized-shared: a shared element that no thread wrote is read, and reaches a result.
#include "checks/Checks.h"
#include "checks/Wording.h"

namespace cudalint {

void checkUninitializedShared(const KernelFacts &kernel, Findings &findings) {
  for (const SharedAccess &read : kernel.sharedAccesses) {
    if (!read.undefinedRead || !kernel.isRealLaunch())
      continue;
    const Witness &witness = *read.undefinedRead;
    const SharedDeclaration &buffer = kernel.bufferOf(read).declaration;
    std::string explanation =
        llvm::formatv("{0} reads {1}, and the value reaches global memory",
                      threadName(kernel.block, witness.thread, witness.block), elementName(buffer, witness.offset));
    std::string advice = "shared memory starts undefined: make the writes cover every element that is read";
    const std::optional<SkippedWrite> &skipped = read.skippedWrite;
    if (skipped) {
      explanation +=
          llvm::formatv("; {0} makes {1} skip its write at {2}", detourName(skipped->detour, read.where.place),
                        threadName(kernel.block, skipped->thread), lineName(skipped->place, read.where.place.file));
      advice = skipped->detour.isReturn ? "let those threads stay and write their elements, or bound the read too"
                                        : "let those threads write their elements, or bound the read too";
    }
    Finding &finding =
        findings.add(read, llvm::formatv("reading an element of '{0}' that no thread wrote", bufferName(kernel, read)),
                     explanation, advice);
    finding.cause = skipped ? skipped->detour.place : finding.bufferPlace;
  }
}

} // namespace cudalint
