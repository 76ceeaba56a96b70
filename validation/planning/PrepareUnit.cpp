#include "validation/planning/PrepareUnit.h"

#include "analysis/ir/Flatten.h"
#include "analysis/models/DescribeRun.h"
#include "frontend/LoweredUnit.h"
#include "frontend/TranslationUnit.h"
#include "validation/planning/DeadCode.h"
#include "validation/planning/KernelProbe.h"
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
                            const Spec *spec) {
  auto unit = TranslationUnit::parse(input, environment);
  if (!unit)
    return {.findings = std::vector(findings.size(), Preparation{.problem = toString(unit.takeError())})};
  const LoweredUnit lowered = lowerKernels(**unit, [&](const SourcePlace &place) {
    return any_of(findings, [&](const Finding *finding) { return finding->seenIn.kernelPlace == place; });
  });
  Flattener flattener(*lowered.module);
  struct Planned {
    const LaunchedKernel *seenIn;
    Preparation preparation;
    KernelFacts facts; ///< Of the planned launch.
  };
  std::deque<Planned> planned;
  const auto planOf = [&](const LaunchedKernel &seenIn, const LoweredInstantiation &kernel) -> const Planned & {
    for (const Planned &each : planned)
      if (each.seenIn->symbol == seenIn.symbol && each.seenIn->block == seenIn.block &&
          each.seenIn->launch.runsLike(seenIn.launch))
        return each;
    auto prepared = PreparedKernel::create(flattener, *kernel.function, kernel.source);
    if (!prepared)
      return planned.emplace_back(&seenIn, Preparation{.problem = toString(prepared.takeError())});
    Planned &own =
        planned.emplace_back(&seenIn, planLaunch(**prepared, seenIn, spec->find(seenIn.kernel, seenIn.instantiation)));
    Simulations simulations(**prepared);
    const Scenario scenario = scenarioOf(own.preparation.plan);
    if (own.preparation.problem.empty())
      own.facts = describeRun(simulations, scenario, *simulations.run(scenario), /*keepsFootprints=*/false);
    return own;
  };

  const std::set<std::string> &userFiles = (*unit)->record().userFiles;
  UnitPreparation result{.userFiles = {userFiles.begin(), userFiles.end()}};
  for (const Finding *finding : findings) {
    Preparation &preparation = result.findings.emplace_back();
    if (const LoweredInstantiation *kernel = findInstantiation(lowered, finding->seenIn.symbol); spec && kernel) {
      const Planned &own = planOf(finding->seenIn, *kernel);
      preparation = own.preparation;
      preparation.lineWavefronts = own.facts.wavefrontsOf(finding->frames[0]);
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
