#include "validation/planning/PrepareUnit.h"

#include "analysis/ir/Flatten.h"
#include "frontend/LoweredUnit.h"
#include "frontend/TranslationUnit.h"
#include "validation/planning/DeadCode.h"
#include "validation/planning/Planner.h"

#include <llvm/IR/Module.h>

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
                            const Spec *spec) {
  auto unit = TranslationUnit::parse(input, environment);
  if (!unit)
    return {.findings = std::vector(findings.size(), Preparation{.problem = toString(unit.takeError())})};
  const LoweredUnit lowered = lowerKernels(**unit, [&](const SourcePlace &place) {
    return any_of(findings, [&](const Finding *finding) { return finding->seenIn.kernelPlace == place; });
  });
  Flattener flattener(*lowered.module);
  std::vector<std::pair<const LaunchedKernel *, Preparation>> planned;
  const auto planOf = [&](const LaunchedKernel &seenIn, const LoweredInstantiation &kernel) -> Preparation {
    for (const auto &[other, preparation] : planned)
      if (other->symbol == seenIn.symbol && other->block == seenIn.block && other->launch.runsLike(seenIn.launch))
        return preparation;
    auto prepared = PreparedKernel::create(flattener, *kernel.function, kernel.source);
    if (!prepared)
      return {.problem = toString(prepared.takeError())};
    const KernelSpec stated = spec->find(seenIn.kernel, seenIn.instantiation);
    return planned.emplace_back(&seenIn, planLaunch(**prepared, seenIn, stated)).second;
  };

  const std::set<std::string> &userFiles = (*unit)->record().userFiles;
  UnitPreparation result{.userFiles = {userFiles.begin(), userFiles.end()}};
  for (const Finding *finding : findings) {
    Preparation &preparation = result.findings.emplace_back();
    if (const LoweredInstantiation *kernel = findInstantiation(lowered, finding->seenIn.symbol); spec && kernel) {
      preparation = planOf(finding->seenIn, *kernel);
      preparation.needsReference = kernel->launches.empty() &&
                                   (kernel->source.hasGuessedTemplateArguments || kernel->function->hasLocalLinkage());
    } else if (spec) {
      preparation.problem = "the kernel is no longer in its file";
    }
    if (infoOf(finding->check).evidence == Evidence::DeadCode)
      preparation.deadCode = editDeadCode(**unit, *finding);
    if (infoOf(finding->check).evidence == Evidence::RoundedTiming)
      preparation.plan.tolerance = std::max(preparation.plan.tolerance, kPromotionTolerance);
  }
  return result;
}

} // namespace cudalint
