#include "analysis/models/DescribeRun.h"

#include "analysis/ir/Places.h"
#include "analysis/models/Alignment.h"
#include "analysis/models/BankConflicts.h"
#include "analysis/models/Barriers.h"
#include "analysis/models/Bottlenecks.h"
#include "analysis/models/Causes.h"
#include "analysis/models/Completeness.h"
#include "analysis/models/Footprints.h"
#include "analysis/models/GlobalAccesses.h"
#include "analysis/models/RaceCauses.h"
#include "analysis/models/RepeatedFills.h"
#include "analysis/models/SingleUse.h"
#include "analysis/models/SoloFills.h"
#include "analysis/models/UnwrittenReads.h"
#include "core/Assert.h"

namespace cudalint {
namespace {

using namespace llvm;

class RunDescriber {
public:
  RunDescriber(Simulations &simulations, const Scenario &scenario, const Trace &trace)
      : simulations_(simulations), kernel_(simulations.kernel), scenario_(scenario), trace_(trace), ordering_(trace),
        issued_(issuedAccessesOf(trace)), buffers_(sharedBuffersOf(kernel_, scenario.launch)),
        facts_(describeSource(kernel_, scenario)) {}

  KernelFacts describe(bool keepsFootprints) {
    listAccesses(trace_);
    describeBuffers();
    describeConflicts();
    describeSoloFills();
    describeBarriers();
    const DistinctAccesses blocks = distinctAccessesOf(trace_);
    describeFaults(blocks);
    facts_.misalignments = findMisalignments(trace_, Space::Shared, kernel_.source);
    describeEndlessWait();
    describeDoubtfulReads(blocks);
    if (scenario_.isTrial)
      describeIntervals();
    const std::vector<AccessId> global = describeGlobalMemory();
    const bool mayNeedFix =
        keepsFootprints || any_of(facts_.sharedAccesses, [](const SharedAccess &access) {
          return access.conflict || access.repeatedFill || (access.soloFill && access.soloFill->elements > 1);
        });
    if (mayNeedFix)
      for (auto &[access, footprint] : footprintsOf(trace_, blocks, buffers_))
        factsOf(access).footprint = std::move(footprint);
    const Bottlenecks bottlenecks(kernel_, trace_);
    if (mayNeedFix || !kernel_.source.promotions.empty() || !bottlenecks.empty() ||
        any_of(facts_.buffers, [](const SharedBuffer &buffer) { return buffer.singleUse != SingleUse::No; }) ||
        any_of(facts_.globalAccesses, [](const GlobalAccess &access) { return access.sectors > access.neededSectors; }))
      describeCosts(global, bottlenecks);
    append_range(facts_.gaps, gaps_.describe(kernel_.source, buffers_, trace_.objects));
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

  void noteReached(const InlinedPlace &where) {
    facts_.reached.insert({lineOnly(where.place), lineOnly(where.frames[0])});
  }

  void listAccesses(const Trace &trace) {
    for (const Event &event : trace.events) {
      if (!trace.isAccess(event, Space::Shared) ||
          !accesses_.try_emplace(accessOf(trace, event), facts_.sharedAccesses.size()).second)
        continue;
      const Site &site = trace.siteOf(event);
      facts_.sharedAccesses.push_back(
          {.where = placeOf(*site.instruction, kernel_.source),
           .buffer = indexOf(event.object),
           .kind = site.kind,
           .isLibrarys = !factsOf(event.object).declaration.place.line || isInCollectives(*site.instruction)});
      noteReached(facts_.sharedAccesses.back().where);
      facts_.reached.insert(lineOnly(factsOf(event.object).declaration.place));
    }
  }

  void describeBuffers() {
    Completeness completeness = completenessOf(kernel_, trace_);
    gaps_.append(completeness.gaps);
    if (const Models subjects = subjectsOf(kernel_)) {
      if (kernel_.source.hasGuessedTemplateArguments)
        facts_.gaps.push_back({Cause::GuessedTemplate, subjects, kernel_.source.place});
      if (!scenario_.launch.block)
        facts_.gaps.push_back({Cause::GuessedBlock, subjects, kernel_.source.place});
      // Once the budget has run out, the last block is not begun.
      if (trace_.ranOutOfSteps && (trace_.steeredBy & kFromBlockIndex))
        facts_.gaps.push_back({Cause::OtherBlocks, subjects, kernel_.source.place});
    }
    if ((trace_.steeredBy & kGuessed) || !facts_.launch.block)
      for (const Site *site : completeness.notRun)
        facts_.unreached.insert(lineOnly(placeOf(*site->instruction, kernel_.source).place));
    for (const Event &event : trace_.events)
      if (trace_.isAccess(event, Space::Shared) && event.context.extent != LoopExtent::Repeated)
        factsOf(event.object).guessed |= event.guesses();
    for (const auto &[object, buffer] : buffers_)
      if (!completeness.incomplete.contains(object) && !trace_.irregularBarrier)
        factsOf(object).singleUse = singleUseOf(trace_, object, buffer.declaration, !scenario_.launch.chosen.empty());
  }

  void describeConflicts() {
    ConflictFacts found = findBankConflicts(trace_, issued_);
    for (const auto &[access, worst] : found.conflicts)
      factsOf(access).conflict = worst;
    for (auto &[object, requests] : found.requests)
      factsOf(object).requests = std::move(requests);
    gaps_.append(found.gaps);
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

  void describeBarriers() {
    BarrierFacts found = findDivergentBarriers(trace_, kernel_.source);
    // The counts of a kernel's own barriers fit only the block that it is written for.
    const bool fitsCounts =
        scenario_.launch.block || kernel_.source.maxThreads == scenario_.block.count() ||
        none_of(trace_.events, [](const Event &event) { return event.kind == EventKind::Sync && isWait(event.op); });
    isOrderKnown_ = !found.irregular && fitsCounts;
    if (found.irregular)
      gaps_.add(Cause::IrregularBarrier, subjectsOf(kernel_) & (kRaces | kUnwritten | kReuse), *found.irregular);
    const bool namesBarrierZero = any_of(trace_.events, [](const Event &event) {
      return event.kind == EventKind::Sync && event.op == SyncOp::ArriveAtNamed && event.offset.base == 0;
    });
    if (namesBarrierZero && found.irregular)
      gaps_.add(Cause::IrregularBarrier, kBarriers, *found.irregular);
    else if (!kernel_.unmodelled.mayHideBarrier())
      facts_.divergentBarriers = std::move(found.divergent);
    gaps_.append(found.gaps);
  }

  bool mayWaitUnseen() const {
    return kernel_.unmodelled.mayHideBarrier() || !trace_.schedule.doubtfulWaits.empty() ||
           (!kernel_.unmodelled.waits.empty() && mayHandOver(ordering_, trace_));
  }

  /// Threads that race may also run a phase ahead and so hang, which the same change cures.
  void describeEndlessWait() {
    if (isOrderKnown_ && !kernel_.unmodelled.mayHideBarrier() && facts_.races.empty())
      if (std::optional<DivergentBarrier> wait = findEndlessWait(trace_, kernel_.source))
        facts_.divergentBarriers.push_back(std::move(*wait));
  }

  /// Whether to spend time on finding more gaps. One is enough to say that the model did not finish.
  bool isWhole(Models model) const { return !((gaps_.models() | modelsOf(facts_.gaps)) & model); }

  void describeRaces(const Trace &trace, const RaceFacts &found) {
    const auto accessAt = [&](const Event &event) { return indexOf(accessOf(trace, event)); };
    std::vector<RacingPair> races;
    if (isOrderKnown_) {
      races = found.races;
      append_range(races, findRacesOfData(trace, buffers_, races));
      append_range(races, findRacesAcrossShuffles(trace, buffers_, races));
      gaps_.append(found.gaps);
    }
    for (const auto &[race, leader] : zip(races, leadersOf(races))) {
      facts_.races.push_back(describeRace(trace, race, kernel_.source, accessAt));
      facts_.races.back().leader = accessAt(*races[leader].second.event);
    }
    if (isWhole(kRaces))
      gaps_.append(findPossibleRaces(trace, buffers_, isOrderKnown_ ? races : found.races));
  }

  void describeIntervals() {
    for (const Interval *interval : ordering_.distinctIntervals()) {
      MapVector<unsigned, Stay> stays;
      for (const auto &[position, event] : enumerate(interval->events)) {
        if (event->kind != EventKind::Access || !event->given || event->context.extent != LoopExtent::Real)
          continue;
        const unsigned access = indexOf(accessOf(trace_, *event));
        Stay &stay = stays.try_emplace(access, Stay{access, static_cast<unsigned>(position)}).first->second;
        stay.last = position;
        stay.threads = std::max(stay.threads, trace_.values.threadSet(event->given).count());
      }
      append_range(facts_.intervals.emplace_back(), make_second_range(stays));
    }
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
      if (reachResults.contains(trace_.siteOf(*fault.event).instruction)) {
        factsOf(access).undefinedRead = fault.witness;
        factsOf(access).skippedWrite = skippedWriteOf(trace_, fault, kernel_.source);
      }
    // A read that comes too early is a race, and is reported as that.
    for (const Race &race : facts_.races)
      if (!race.needsData)
        facts_.sharedAccesses[race.first.access].undefinedRead.reset();
  }

  void describeFaults(const DistinctAccesses &blocks) {
    const BoundsFacts bounds = findOutOfBounds(trace_, blocks, buffers_, scenario_.launch);
    gaps_.append(bounds.gaps);
    facts_.mayLeaveBuffer = bounds.leavesBuffer;
    for (const auto &[access, fault] : bounds.faults)
      factsOf(access).outOfBounds = fault.witness;
    for (const auto &[object, end] : bounds.ends)
      factsOf(object).usedBytes = end;

    ByAccess<Fault> unwritten;
    if (isOrderKnown_ && !mayWaitUnseen() && facts_.isRealLaunch() && facts_.unreached.empty())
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

  /// Every read that may find an element unwritten is a gap, unless it is reported as some fault.
  void describeDoubtfulReads(const DistinctAccesses &blocks) {
    if (!isWhole(kUnwritten))
      return;
    for (const auto &[access, event] : findDoubtfulReads(trace_, blocks)) {
      const bool isRacing =
          any_of(facts_.races, [&, index = indexOf(access)](const Race &race) { return race.first.access == index; });
      if (!isRacing && !factsOf(access).undefinedRead && !factsOf(access).outOfBounds)
        gaps_.add(Cause::MayReadUnwritten, kUnwritten, trace_, *event);
    }
  }

  /// Returns the accesses in the order of their facts.
  std::vector<AccessId> describeGlobalMemory() {
    GlobalFacts found = findGlobalAccesses(kernel_, trace_);
    append_range(facts_.globalAccesses, make_second_range(found.accesses));
    facts_.possibleStrides = found.possibleStrides;
    facts_.loopBounds = trace_.loopBounds;
    facts_.writeOnlyParameters = writeOnlyParametersOf(kernel_);
    facts_.usedGuesses = (trace_.steeredBy & kGuessed) != 0;
    for (const GlobalAccess &access : facts_.globalAccesses) {
      noteReached(access.where);
      facts_.usedGuesses |= access.guessed != 0;
    }
    const auto accesses = make_first_range(found.accesses);
    return {accesses.begin(), accesses.end()};
  }

  void describeCosts(ArrayRef<AccessId> global, const Bottlenecks &bottlenecks) {
    const Costs costs(kernel_, scenario_, trace_, issued_);
    facts_.cost = costs.total();
    bottlenecks.describe(costs, facts_);
    for (const SerialSum &sum : facts_.serialSums)
      noteReached(sum.where);
    if (!kernel_.source.promotions.empty())
      facts_.workInDouble = costs.ofDoubles();
    for (const auto &[id, index] : accesses_) {
      SharedAccess &access = facts_.sharedAccesses[index];
      access.work = costs.of(id);
      if (access.conflict)
        access.conflict->waste = costs.ofConflicts(id);
      if (access.soloFill)
        access.soloFill->work = costs.ofFill(*std::get<0>(id));
      if (access.repeatedFill)
        access.repeatedFill->work = costs.ofFill(*std::get<0>(id));
    }
    for (const auto &[id, access] : zip(global, facts_.globalAccesses))
      access.waste = costs.ofScattering(id, access);
  }

  Simulations &simulations_;
  const PreparedKernel &kernel_;
  const Scenario &scenario_;
  const Trace &trace_;
  const Ordering ordering_;
  const std::vector<IssuedAccess> issued_;
  const SharedBuffers buffers_;
  KernelFacts facts_;
  TraceGaps gaps_;
  bool isOrderKnown_ = false;             ///< The trace has its events in an order that the GPU could take.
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
