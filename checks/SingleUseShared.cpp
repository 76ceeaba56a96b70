// single-use-shared: a shared array that buys nothing.
#include "checks/Checks.h"
#include "checks/Wording.h"

namespace cudalint {

void checkSingleUseShared(const KernelFacts &kernel, Findings &findings) {
  for (const SharedBuffer &buffer : kernel.buffers) {
    const SharedDeclaration &declared = buffer.declaration;
    const bool isScalar = !declared.isArray || (!declared.isDynamic && buffer.bytes <= declared.elementBytes);
    if (buffer.singleUse == SingleUse::No || isScalar || !declared.place.line || kernel.block.count() == 1)
      continue;
    Work work;
    bool isLibrarys = true;
    for (const SharedAccess &access : kernel.sharedAccesses)
      if (&kernel.bufferOf(access) == &buffer) {
        work += access.work;
        isLibrarys &= access.isLibrarys;
      }
    if (isLibrarys)
      continue;
    const bool isOwn = buffer.singleUse == SingleUse::OwnElement;
    Finding &finding = findings.add(
        declared.place,
        llvm::formatv("shared array '{0}' is read only once {1}", declared.name,
                      isOwn ? "per write, by the thread that wrote it" : "per thread"),
        isOwn ? "no value passes between threads and none is reused, so the trip through shared memory only adds work"
              : "it is a plain copy of global memory, and reading the source directly touches no more sectors",
        isOwn ? "keep the value in a local variable" : "read the source directly", buffer.guessed);
    finding.buffer = declared.name;
    finding.bufferPlace = declared.place;
    findings.weigh(work);
  }
}

} // namespace cudalint
