#include "validation/planning/PlannedKernel.h"

#include "analysis/models/DescribeRun.h"
#include "validation/planning/KernelProbe.h"
#include "validation/planning/Planner.h"

namespace cudalint {
namespace {

using namespace llvm;

bool isFault(const Finding &finding) { return infoOf(finding.check).severity == Severity::Error; }

bool shows(const KernelFacts &facts, const Finding &finding) {
  const auto isHere = [&](const auto &each) { return each.where.frames[0].onSameLine(finding.frames[0]); };
  const auto has = [&](auto SharedAccess::*fact) {
    return any_of(facts.sharedAccesses, [&](const SharedAccess &access) { return isHere(access) && access.*fact; });
  };
  switch (infoOf(finding.check).evidence) {
  case Evidence::Wavefronts: return has(&SharedAccess::conflict);
  case Evidence::Memcheck: return has(&SharedAccess::outOfBounds);
  case Evidence::Poison: return has(&SharedAccess::undefinedRead);
  case Evidence::Synccheck: return any_of(facts.divergentBarriers, isHere);
  case Evidence::Sectors: return any_of(facts.globalAccesses, isHere);
  case Evidence::Racecheck:
    return any_of(facts.races, [&](const Race &race) {
      return isHere(facts.sharedAccesses[race.first.access]) || isHere(facts.sharedAccesses[race.second.access]);
    });
  default: return false;
  }
}

/// It covers all findings with the same cause, so that they share one version of the kernel.
std::optional<PtxChange> removalFor(const KernelFacts &facts, const Finding &finding) {
  using Kind = PtxChange::Kind;
  PtxChange removal{finding.check == CheckId::BankConflict        ? Kind::Conflicts
                    : finding.check == CheckId::UncoalescedAccess ? Kind::Scattering
                    : finding.check == CheckId::AtomicContention  ? Kind::Contention
                    : finding.check == CheckId::SingleUseShared   ? Kind::SharedTrip
                                                                  : Kind::SharedStores};
  if (removal.kind == Kind::Contention)
    removal.stores.insert(lineOnly(finding.place));
  const auto add = [&](const auto &access) {
    (access.kind == AccessKind::Read ? removal.loads : removal.stores).insert(lineOnly(access.where.place));
  };
  for (const SharedAccess &access : facts.sharedAccesses)
    if (facts.bufferOf(access).declaration.place == finding.bufferPlace &&
        (removal.kind == Kind::Conflicts      ? access.conflict.has_value()
         : removal.kind == Kind::SharedStores ? access.soloFill || access.repeatedFill
                                              : removal.kind == Kind::SharedTrip))
      add(access);
  for (const GlobalAccess &access :
       removal.kind == Kind::Scattering ? ArrayRef(facts.globalAccesses) : ArrayRef<GlobalAccess>())
    if (access.buffer == finding.buffer && access.sectors > access.neededSectors)
      add(access);
  return removal.loads.empty() && removal.stores.empty() ? std::nullopt : std::optional(removal);
}

} // namespace

PlannedKernel::PlannedKernel(const PreparedKernel &kernel, const Finding &first, std::vector<LaunchFamily> families,
                             const Spec *spec)
    : seenIn_(first.seenIn), expectsFault_(isFault(first)) {
  Simulations simulations(kernel);
  const auto describe = [&](const Scenario &scenario) {
    facts_.push_back(describeRun(simulations, scenario, *simulations.run(scenario), /*keepsFootprints=*/false));
  };
  if (!spec) {
    describe({seenIn_.launch, seenIn_.block});
    return;
  }
  seenIn_.launch.families = std::move(families);
  preparation_ = planLaunch(kernel, seenIn_, spec->find(seenIn_.kernel, seenIn_.instantiation), expectsFault_);
  if (!preparation_.problem.empty())
    return;
  for (const LaunchPlan &plan : concat<const LaunchPlan>(preparation_.smallPlans, ArrayRef(preparation_.plan))) {
    Scenario scenario = scenarioOf(plan);
    scenario.launch.dynamicSharedBytes = plan.sharedBytes;
    describe(scenario);
  }
}

bool PlannedKernel::serves(const Finding &finding) const {
  const LaunchedKernel &other = finding.seenIn;
  return other.symbol == seenIn_.symbol && other.block == seenIn_.block && other.launch.runsLike(seenIn_.launch) &&
         isFault(finding) == expectsFault_;
}

Preparation PlannedKernel::prepare(const Finding &finding) const {
  Preparation own = preparation_;
  if (facts_.empty())
    return own;
  size_t watched = 0;
  while (watched + 1 < facts_.size() && !shows(facts_[watched], finding))
    ++watched;
  own.smallPlans.clear();
  if (watched < preparation_.smallPlans.size())
    own.smallPlans.push_back(preparation_.smallPlans[watched]);
  own.lineWavefronts = facts_[watched].wavefrontsOf(finding.place);
  if (!finding.fix && hasCostToRemove(finding) && finding.check != CheckId::SerialReduction)
    own.removal = removalFor(facts_.back(), finding);
  return own;
}

} // namespace cudalint
