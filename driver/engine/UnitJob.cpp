#include "driver/engine/UnitJob.h"

#include "driver/engine/FixChecker.h"
#include "driver/engine/KernelCache.h"
#include "driver/engine/Records.h"
#include "frontend/Checksums.h"
#include "frontend/TranslationUnit.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/Path.h>

namespace cudalint {

using namespace llvm;

std::string hashOf(const UnitJob &job) { return longHashOf(serialize(job)); }

uint64_t bytesOf(const UnitJob &job, Sources &sources) {
  uint64_t bytes = 0;
  for (const std::string &file : job.reaches)
    bytes += sources.file(file).text.size();
  return bytes;
}

std::string whyNotAnalysed(const UnitJob &job, const UnitResult &result) {
  return "'" + sys::path::filename(job.input.file).str() + "' could not be analysed: " + result.failure;
}

void noteOrigin(Finding &finding, const UnitJob &job, const UnitResult &result) {
  finding.seenIn.unit = job.input.file;
  if (!finding.fix && !result.record.userFiles.contains(finding.place.file))
    finding.whyNoFix = "the function is compiled apart from the kernel";
  const std::vector<std::string> &flags = result.record.assumedFlags;
  if (flags.empty())
    return;
  finding.assumptions.push_back("the file did not parse with its flags; " + join(flags, " ") + " was assumed");
  // Another macro might have cured the errors as well, and the fix was not checked with that one.
  if (finding.fix && StringRef(flags.back()).starts_with("-D"))
    addCondition(finding.fix->condition, "your build has the flags that were assumed");
}

UnitResult analyseUnit(const UnitJob &job, const Environment &environment, Monitor &monitor, AnalysisOptions options) {
  monitor.begin("parsing");
  auto unit = TranslationUnit::parse(job.input, environment);
  if (!unit)
    return {.failure = toString(unit.takeError())};
  UnitResult result{.record = (*unit)->record()};
  auto lowered = std::make_unique<LoweredUnit>(lowerKernels(
      **unit, [](const SourcePlace &) { return true; }, [&](const Twine &activity) { monitor.begin(activity); }));
  result.foreignLaunches = lowered->foreignLaunches;
  result.undefinedNames = lowered->undefinedNames;
  for (const LoweredKernel &kernel : lowered->kernels)
    result.kernels.push_back({.name = kernel.name, .place = kernel.place, .isLaunched = kernel.isLaunched});
  monitor.lowered(result);
  result.kernels.clear();
  std::optional<KernelCache> cache;
  if (options.usesCache && !environment.cache.empty())
    cache.emplace(job, environment, **unit, *lowered);
  std::vector<LintedKernel> kernels = lintKernels(*lowered, {.hints = job.hints,
                                                             .checks = job.checks,
                                                             .monitor = monitor,
                                                             .cache = cache ? &*cache : nullptr,
                                                             .idleCores = options.idleCores});
  if (cache)
    cache->store(kernels);
  attachFixes(**unit, *lowered, kernels,
              {environment, job.hints, job.checks, job.editable, monitor, job.listsAlternatives});
  for (LintedKernel &kernel : kernels) {
    for (Finding &finding : kernel.result.findings)
      noteOrigin(finding, job, result);
    result.kernels.push_back(std::move(kernel.result));
  }
  if (options.leaksMemory) {
    BuryPointer(std::move(*unit));
    BuryPointer(std::move(lowered));
  }
  return result;
}

} // namespace cudalint
