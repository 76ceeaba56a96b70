// local-memory: a small array that a run-time index forces out of registers, in a hot loop.
#include "checks/Checks.h"
#include "checks/Wording.h"

namespace cudalint {

void checkLocalMemory(const KernelFacts &kernel, Findings &findings) {
  for (const LocalArray &array : kernel.localArrays) {
    if (!array.variable.place.line)
      continue;
    findings
        .add(array.variable.place, llvm::formatv("'{0}' is kept in local memory", array.variable.name),
             llvm::formatv(
                 "its index at {0} is a run-time value, so every access to its {1} bytes goes through the cache",
                 lineName(array.indexedAt.frames[0], array.variable.place.file), array.bytes),
             "loop over the elements with #pragma unroll, and act on the one whose number equals the index")
        .buffer = array.variable.name;
    findings.weigh(array.work);
  }
}

} // namespace cudalint
