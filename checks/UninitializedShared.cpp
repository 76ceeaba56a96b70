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
    findings.add(read, llvm::formatv("reading an element of '{0}' that no thread wrote", buffer.name),
                 llvm::formatv("{0} reads {1}, and the value reaches global memory",
                               threadName(kernel.block, witness.thread, witness.isInLastBlock),
                               elementName(buffer, witness.offset)),
                 "shared memory starts undefined: store a neutral value first, or skip the read");
  }
}

} // namespace cudalint
