// shared-out-of-bounds: an access outside a static buffer, or past the dynamic size of the launch.
#include "checks/Checks.h"
#include "checks/Wording.h"

namespace cudalint {

void checkSharedOutOfBounds(const KernelFacts &kernel, Findings &findings) {
  for (const SharedAccess &access : kernel.sharedAccesses) {
    if (!access.outOfBounds || !kernel.isRealLaunch())
      continue;
    const Witness &witness = *access.outOfBounds;
    const SharedBuffer &buffer = kernel.bufferOf(access);
    const bool isDynamic = buffer.declaration.isDynamic;
    findings.add(access, llvm::formatv("{0} outside '{1}'", participleOf(access.kind), buffer.declaration.name),
                 llvm::formatv("{0} {1} {2}{3}", threadName(kernel.block, witness.thread, witness.isInLastBlock),
                               verbOf(access.kind), elementName(buffer.declaration, witness.offset),
                               witness.offset < 0 || (isDynamic && !kernel.launch.dynamicSharedBytes)
                                   ? ""
                                   : llvm::formatv(", but {0} {1} bytes",
                                                   isDynamic ? "the launch provides" : "it holds", buffer.bytes)
                                         .str()),
                 isDynamic ? "pass the size in bytes as the launch's third operand, or guard the index"
                           : "enlarge the buffer, or guard the index");
  }
}

} // namespace cudalint
