// unused-result: work that never leaves the kernel.
#include "checks/Checks.h"
#include "checks/Wording.h"

namespace cudalint {

void checkUnusedResult(const KernelFacts &kernel, Findings &findings) {
  const KernelSource &source = *kernel.source;
  const auto report = [&](const SourcePlace &place, const std::string &name, std::string message, const char *cause) {
    if (source.hasDisabledCode)
      return findings.passOver(Cause::DisabledCode, place);
    Finding &finding =
        findings.add(place, std::move(message), cause, "store the result to global memory, or remove the work");
    finding.buffer = name;
    finding.whyNoFix = "only the author knows where the result belongs";
  };
  if (kernel.hasNoEffect)
    return report(
        source.place, "", llvm::formatv("kernel '{0}' has no effect", source.name),
        "it stores nothing to global memory, so the compiler removes its work, and a timing of it measures a launch");
  for (const LocalVariable &variable : kernel.deadVariables)
    if (!variable.mayBeUnused && variable.place.line)
      report(variable.place, variable.name,
             llvm::formatv("'{0}' is computed in a loop but never leaves the kernel", variable.name),
             "no store to global memory depends on it, so the compiler removes the loop");
  for (const SharedBuffer &buffer : kernel.buffers)
    if (const SharedDeclaration &declared = buffer.declaration;
        buffer.isDead && declared.isArray && !declared.mayBeUnused && declared.place.line)
      report(declared.place, declared.name,
             llvm::formatv("'{0}' is written but never read for a result", declared.name),
             "shared memory ends with the block, so the compiler removes the stores and the work behind them");
}

} // namespace cudalint
