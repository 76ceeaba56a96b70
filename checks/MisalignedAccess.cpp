// misaligned-access: an access at an address that is not a multiple of its size.
#include "checks/Checks.h"
#include "checks/Wording.h"

namespace cudalint {

void checkMisalignedAccess(const KernelFacts &kernel, Findings &findings) {
  if (!kernel.isRealLaunch())
    return;
  for (const auto &[access, other] : kernel.misalignments) {
    Finding &finding = findings.add(
        access.where,
        llvm::formatv("misaligned {0}-byte {1} of {2}", access.bytes, nameOf(access.kind), bufferName(access)),
        describe(kernel, access) +
            (other ? llvm::formatv(" and {0}; wherever the buffer starts, one of them faults", describe(kernel, *other))
                         .str()
                   : llvm::formatv(", which is not a multiple of {0}", access.bytes).str()),
        llvm::formatv("make each offset and each row a multiple of {0} bytes, or test the address and fall back on "
                      "narrower accesses",
                      access.bytes));
    finding.severity = access.needsData || (other && other->needsData) ? Severity::Warning : Severity::Error;
    finding.buffer = access.buffer;
    finding.weight = access.bytes;
    if (other)
      finding.other = other->where;
  }
}

} // namespace cudalint
