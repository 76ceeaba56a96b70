// index-overflow: an index wraps at 32 bits, at a size that the host code states or admits.
#include "checks/Checks.h"
#include "checks/Wording.h"

namespace cudalint {

void checkIndexOverflow(const KernelFacts &kernel, Findings &findings) {
  for (const auto &[where, value, access] : kernel.grid.overflows)
    findings
        .add(where, "this index does not fit in 32 bits",
             llvm::formatv("{0}it should be {1} in {2}, which then {3} the wrong part of {4} at {5}",
                           access.needsData ? "with the largest index that the kernel lets through, " : "", value,
                           threadName(kernel, access.by), verbOf(access.kind), bufferName(access),
                           lineName(access.where.place, where.place.file)),
             "convert an operand to int64_t before the arithmetic, and keep the result in 64 bits")
        .severity = access.needsData ? Severity::Warning : Severity::Error;
}

} // namespace cudalint
