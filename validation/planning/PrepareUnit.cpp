#include "validation/planning/PrepareUnit.h"

#include "analysis/ir/Flatten.h"
#include "frontend/LoweredUnit.h"
#include "frontend/TranslationUnit.h"
#include "validation/planning/DeadCode.h"
#include "validation/planning/PlannedKernel.h"
#include "validation/planning/Planner.h"

#include <llvm/IR/Module.h>

#include <deque>

namespace cudalint {
namespace {

using namespace llvm;

/// A fix that rounds in `float` where the original rounded in `double` cannot give the same bytes.
constexpr double kPromotionTolerance = 1e-5;

const LoweredInstantiation *findInstantiation(const LoweredUnit &unit, const std::string &symbol) {
  for (const LoweredKernel &kernel : unit.kernels)
    for (const LoweredInstantiation &instantiation : kernel.instantiations)
      if (instantiation.source.symbol == symbol)
        return &instantiation;
  return nullptr;
}

} // namespace

UnitPreparation prepareUnit(const ParseInput &input, const Environment &environment, ArrayRef<const Finding *> findings,
                            const Spec *spec, const LaunchMap &fromOtherFiles) {
  auto unit = TranslationUnit::parse(input, environment);
  if (!unit)
    return {.findings = std::vector(findings.size(), Preparation{.problem = toString(unit.takeError())})};
  const LoweredUnit lowered = lowerKernels(**unit, [&](const SourcePlace &place) {
    return any_of(findings, [&](const Finding *finding) { return finding->seenIn.kernelPlace == place; });
  });
  Flattener flattener(*lowered.module);
  std::deque<PlannedKernel> planned;
  const auto planOf = [&](const Finding &finding, const LoweredInstantiation &kernel) -> Preparation {
    if (infoOf(finding.check).evidence == Evidence::Refusal)
      return planRefusedLaunch(*kernel.function, finding.seenIn.launch);
    if (infoOf(finding.check).evidence == Evidence::StackFrame)
      return {};
    for (const PlannedKernel &each : planned)
      if (each.serves(finding))
        return each.prepare(finding);
    auto prepared = PreparedKernel::create(flattener, *kernel.function, kernel.source);
    if (!prepared)
      return {.problem = toString(prepared.takeError())};
    // A finding keeps only the values of its launch.
    std::vector<LaunchFamily> families;
    const auto foreign = fromOtherFiles.find(finding.seenIn.symbol);
    for (const Launch &launch : concat<const Launch>(
             kernel.launches, foreign == fromOtherFiles.end() ? ArrayRef<Launch>() : ArrayRef(foreign->second)))
      if (launch.place == finding.seenIn.launch.place)
        append_range(families, launch.families);
    return planned.emplace_back(**prepared, finding, families, spec).prepare(finding);
  };

  UnitPreparation result;
  append_range(result.userFiles, (*unit)->record().allUserFiles());
  for (const Finding *finding : findings) {
    Preparation &preparation = result.findings.emplace_back();
    if (const LoweredInstantiation *kernel = findInstantiation(lowered, finding->seenIn.symbol);
        kernel && (spec || !finding->fix)) {
      preparation = planOf(*finding, *kernel);
      preparation.needsReference = spec && kernel->launches.empty() &&
                                   (kernel->source.hasGuessedTemplateArguments || kernel->function->hasLocalLinkage());
    } else if (spec) {
      preparation.problem = "the kernel is no longer in its file";
    }
    if (infoOf(finding->check).evidence == Evidence::DeadCode)
      preparation.deadCode = editDeadCode(**unit, *finding);
    if (finding->check == CheckId::SerialReduction)
      preparation.onePass = editToOnePass(**unit, finding->frames[0]);
    if (infoOf(finding->check).evidence == Evidence::RoundedTiming)
      preparation.plan.tolerance = std::max(preparation.plan.tolerance, kPromotionTolerance);
  }
  return result;
}

} // namespace cudalint
