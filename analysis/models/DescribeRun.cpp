#include "analysis/models/DescribeRun.h"

#include "analysis/ir/Places.h"
#include "analysis/models/BankConflicts.h"
#include "analysis/models/Barriers.h"
#include "analysis/models/Completeness.h"
#include "analysis/models/Footprints.h"
#include "analysis/models/GlobalAccesses.h"
#include "analysis/models/GlobalOrdering.h"
#include "analysis/models/Races.h"
#include "analysis/models/RepeatedFills.h"
#include "analysis/models/SingleUse.h"
#include "analysis/models/SoloFills.h"
#include "analysis/models/UnwrittenReads.h"
#include "core/Assert.h"

namespace cudalint {
namespace {

using namespace llvm;

SourcePlace lineOnly(SourcePlace place) {
  place.column = 0;
  return place;
}

class RunDescriber {
public:
  RunDescriber(Simulations &simulations, const Scenario &scenario, const Trace &trace)
      : simulations_(simulations), kernel_(simulations.kernel), scenario_(scenario), trace_(trace), ordering_(trace),
        buffers_(sharedBuffersOf(kernel_, scenario.launch)), facts_(describeSource(kernel_, scenario)) {}

  KernelFacts describe(bool keepsFootprints) {
    listAccesses(trace_);
    describeBuffers();
    describeConflicts();
    describeSoloFills();
    if (!kernel_.unmodelled.synchronisation)
      facts_.divergentBarriers = findDivergentBarriers(trace_, kernel_.source);
    describeFaults();
    describeGlobalMemory();
    if (keepsFootprints || any_of(facts_.sharedAccesses, [](const SharedAccess &access) {
          return access.conflict || access.repeatedFill || (access.soloFill && access.soloFill->elements > 1);
        }))
      for (auto &[access, footprint] : footprintsOf(trace_, buffers_))
        factsOf(access).footprint = std::move(footprint);
    return std::move(facts_);
  }

private:
  unsigned indexOf(const AccessId &access) const {
    const auto found = accesses_.find(access);
    CUDALINT_ASSERT(found != accesses_.end());
    return found->second;
  }
  unsigned indexOf(ObjectId buffer) const { return buffers_.find(buffer) - buffers_.begin(); }
  SharedAccess &factsOf(const AccessId &access) { return facts_.sharedAccesses[indexOf(access)]; }
  SharedBuffer &factsOf(ObjectId buffer) { return facts_.buffers[indexOf(buffer)]; }

  void listAccesses(const Trace &trace) {
    for (const Event &event : trace.events) {
      if (!trace.isAccess(event, Space::Shared) ||
          !accesses_.try_emplace(accessOf(trace, event), facts_.sharedAccesses.size()).second)
        continue;
      const Site &site = trace.siteOf(event);
      facts_.sharedAccesses.push_back(
          {.where = placeOf(*site.instruction, kernel_.source), .buffer = indexOf(event.object), .kind = site.kind});
      facts_.reached.insert(lineOnly(facts_.sharedAccesses.back().where.place));
      facts_.reached.insert(lineOnly(factsOf(event.object).declaration.place));
    }
  }

  void describeBuffers() {
    Completeness completeness = completenessOf(kernel_, trace_, buffers_);
    facts_.gaps = std::move(completeness.gaps);
    if ((trace_.steeredBy & kGuessed) || !facts_.launch.block)
      for (const Site *site : completeness.notRun)
        facts_.unreached.insert(lineOnly(placeOf(*site->instruction, kernel_.source).place));
    for (const Event &event : trace_.events)
      if (trace_.isAccess(event, Space::Shared) && event.context.extent != LoopExtent::Repeated)
        factsOf(event.object).guessed |= event.guesses();
    for (const auto &[object, buffer] : buffers_)
      if (!completeness.incomplete.contains(object) && !trace_.hasIrregularBarrier)
        factsOf(object).singleUse = singleUseOf(trace_, object, buffer.declaration);
    if (any_of(facts_.buffers, [](const SharedBuffer &buffer) { return buffer.singleUse != SingleUse::No; }))
      facts_.globalOrdering = globalOrderingOf(trace_);
  }

  void describeConflicts() {
    ConflictFacts found = findBankConflicts(trace_);
    for (const auto &[access, worst] : found.conflicts)
      factsOf(access).conflict = worst;
    for (auto &[object, requests] : found.requests)
      factsOf(object).requests = std::move(requests);
    for (const AccessId &access : found.doubtful)
      if (!factsOf(access).conflict && facts_.gaps.empty())
        facts_.gaps.push_back("data decides which lanes reach line " +
                              std::to_string(factsOf(access).where.place.line));
  }

  void describeSoloFills() {
    if (scenario_.block.count() == 1)
      return;
    const SoloFillFacts found = findSoloFills(kernel_.graph, trace_, ordering_, buffers_);
    for (const auto &[access, fill] : found.fills)
      factsOf(access).soloFill = fill;
    for (const AccessId &access : found.byManyThreads)
      factsOf(access).isByManyThreads = true;
  }

  /// Whether block barriers and warp synchronisation are all that orders the accesses, as the models take it.
  bool isOrderKnown() const {
    return !kernel_.unmodelled.synchronisation && !trace_.hasIrregularBarrier && facts_.divergentBarriers.empty();
  }

  void describeRaces(const Trace &trace, const RaceFacts &found) {
    const auto sideOf = [&](const Touch &touch) {
      return Race::Side{indexOf(accessOf(trace, *touch.event)), touch.thread, touch.event->isExact()};
    };
    for (const RacingPair &race : isOrderKnown() ? ArrayRef(found.races) : ArrayRef<RacingPair>())
      facts_.races.push_back({sideOf(race.first), sideOf(race.second), race.offset,
                              inSameWarp(race.first.thread, race.second.thread), race.isVolatile});
  }

  void describeRepeatedFills(const Trace &trace, const Ordering &ordering) {
    for (const auto &[access, fill] : findRepeatedFills(trace, ordering, buffers_))
      if (std::optional<RepeatedFill> &known = factsOf(access).repeatedFill; !known || known->elements < fill.elements)
        known = fill;
  }

  void describeUndefinedReads(const ByAccess<Fault> &reads, const Trace &detailed) {
    DenseSet<const Instruction *> reachResults;
    for (const SiteId site : detailed.undefinedReadsInResults)
      if (site < detailed.program.sites.size())
        reachResults.insert(detailed.program.sites[site].instruction);
    for (const auto &[access, fault] : reads)
      if (reachResults.contains(trace_.siteOf(*fault.event).instruction))
        factsOf(access).undefinedRead = fault.witness;
    // A read that comes too early is a race, and is reported as that.
    for (const Race &race : facts_.races)
      facts_.sharedAccesses[race.first.access].undefinedRead.reset();
  }

  void describeFaults() {
    const DistinctAccesses blocks = distinctAccessesOf(trace_);
    const BoundsFacts bounds = findOutOfBounds(trace_, blocks, buffers_, scenario_.launch);
    for (const auto &[access, fault] : bounds.faults)
      factsOf(access).outOfBounds = fault.witness;

    ByAccess<Fault> unwritten;
    if (isOrderKnown() && facts_.isRealLaunch() && facts_.unreached.empty())
      unwritten = findUnwrittenReads(trace_, blocks).reads;
    // What lies outside a buffer is unwritten too, and is reported as out of bounds.
    unwritten.remove_if([&](const std::pair<AccessId, Fault> &read) {
      const Event *overrun = bounds.faults.lookup(read.first).event;
      return overrun && overrun <= read.second.event;
    });

    const RaceFacts races = findRaces(trace_, ordering_, buffers_);
    if (!races.hasOverwrites)
      describeRaces(trace_, races);
    if (!races.hasOverwrites && unwritten.empty())
      return;
    const std::unique_ptr<Trace> detailed = simulations_.run(scenario_, Detail::Values);
    listAccesses(*detailed);
    if (races.hasOverwrites) {
      const Ordering ordering(*detailed);
      describeRaces(*detailed, findRaces(*detailed, ordering, buffers_));
      describeRepeatedFills(trace_, ordering_);
      describeRepeatedFills(*detailed, ordering);
    }
    describeUndefinedReads(unwritten, *detailed);
  }

  void describeGlobalMemory() {
    GlobalFacts found = findGlobalAccesses(kernel_, trace_);
    facts_.globalAccesses = std::move(found.accesses);
    facts_.possibleStrides = found.possibleStrides;
    facts_.writeOnlyParameters = writeOnlyParametersOf(kernel_);
    facts_.usedGuesses = (trace_.steeredBy & kGuessed) != 0;
    for (const GlobalAccess &access : facts_.globalAccesses) {
      facts_.reached.insert(lineOnly(access.where.place));
      facts_.usedGuesses |= access.guessed != 0;
    }
  }

  Simulations &simulations_;
  const PreparedKernel &kernel_;
  const Scenario &scenario_;
  const Trace &trace_;
  const Ordering ordering_;
  const SharedBuffers buffers_;
  KernelFacts facts_;
  DenseMap<AccessId, unsigned> accesses_; ///< Indices into `facts_.sharedAccesses`.
};

} // namespace

KernelFacts describeSource(const PreparedKernel &kernel, const Scenario &scenario) {
  KernelFacts facts{.source = &kernel.source,
                    .launch = scenario.launch,
                    .block = scenario.block,
                    .guess = scenario.unitStrides ? 2 : scenario.guess,
                    .hasNoEffect = kernel.deadWork.kernelHasNoEffect};
  for (auto &[object, buffer] : sharedBuffersOf(kernel, scenario.launch))
    facts.buffers.push_back(std::move(buffer));
  for (const unsigned variable : kernel.deadWork.variables)
    if (const auto found = kernel.source.variables.find(variable); found != kernel.source.variables.end())
      facts.deadVariables.push_back(found->second);
  return facts;
}

KernelFacts describeRun(Simulations &simulations, const Scenario &scenario, const Trace &trace, bool keepsFootprints) {
  return RunDescriber(simulations, scenario, trace).describe(keepsFootprints);
}

} // namespace cudalint
