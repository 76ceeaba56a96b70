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
    const bool isPastEnd = witness.offset >= 0 && (!isDynamic || kernel.launch.dynamicSharedBytes);
    const bool blamesLaunch = isPastEnd && isDynamic && kernel.launch.place.line;
    Finding &finding = findings.add(
        access, llvm::formatv("{0} outside '{1}'", participleOf(access.kind), buffer.declaration.name),
        llvm::formatv("{0}{1} {2} {3}{4}", witness.needsData ? "where the data leads here, " : "",
                      threadName(kernel.block, witness.thread, witness.block), verbOf(access.kind),
                      elementName(buffer.declaration, witness.offset),
                      isPastEnd ? llvm::formatv(", but {0} {1} bytes", isDynamic ? "the launch provides" : "it holds",
                                                buffer.bytes)
                                      .str()
                                : ""),
        blamesLaunch ? "ask for more in the launch at " + lineName(kernel.launch.place, access.where.place.file) +
                           ", whose third operand counts bytes and not elements, or correct the index"
        : isPastEnd  ? "enlarge the buffer, or correct the index"
                     : "correct the index");
    finding.severity = witness.needsData ? Severity::Warning : Severity::Error;
    finding.cause = blamesLaunch ? kernel.launch.place : isPastEnd ? finding.bufferPlace : SourcePlace();
  }
}

} // namespace cudalint
