// global-out-of-bounds: an access outside an allocation whose size the host code shows.
#include "checks/Checks.h"
#include "checks/Wording.h"

namespace cudalint {

void checkGlobalOutOfBounds(const KernelFacts &kernel, Findings &findings) {
  for (const auto &[access, allocatedBytes] : kernel.grid.overruns) {
    const bool isPastEnd = access.offset >= 0;
    Finding &finding = findings.add(
        access.where, llvm::formatv("{0} outside {1}", participleOf(access.kind), bufferName(access)),
        describe(kernel, access) + (isPastEnd
                                        ? llvm::formatv(", but the allocation holds {0} bytes", allocatedBytes).str()
                                        : ", before the allocation begins"),
        isPastEnd ? "test the index against the size, or allocate more; cudaMalloc counts bytes and not elements"
                  : "leave out the first elements, or correct the index");
    finding.severity = access.needsData ? Severity::Warning : Severity::Error;
    finding.buffer = access.buffer;
  }
}

} // namespace cudalint
