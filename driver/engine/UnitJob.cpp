#include "driver/engine/UnitJob.h"

#include "driver/engine/FixChecker.h"
#include "frontend/TranslationUnit.h"

#include <llvm/Support/BuryPointer.h>

namespace cudalint {

UnitResult analyseUnit(const UnitJob &job, const Environment &environment) {
  auto unit = TranslationUnit::parse(job.input, environment);
  if (!unit)
    return {.failure = toString(unit.takeError())};
  UnitResult result{.record = (*unit)->record()};
  auto lowered = std::make_unique<LoweredUnit>(lowerKernels(**unit, [](const SourcePlace &) { return true; }));
  result.foreignLaunches = lowered->foreignLaunches;
  std::vector<LintedKernel> kernels = lintKernels(*lowered, {job.hints, job.checks});
  attachFixes(**unit, kernels, {environment, job.hints, job.checks, job.editable});
  for (LintedKernel &kernel : kernels) {
    for (Finding &finding : kernel.result.findings)
      finding.seenIn.unit = job.input.file;
    result.kernels.push_back(std::move(kernel.result));
  }
  // The worker is about to exit, and freeing an AST takes longer than most analyses.
  llvm::BuryPointer(std::move(*unit));
  llvm::BuryPointer(std::move(lowered));
  return result;
}

} // namespace cudalint
