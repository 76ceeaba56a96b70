#include "analysis/models/Barriers.h"

#include "analysis/ir/Places.h"
#include "analysis/models/Causes.h"
#include "analysis/models/WarpSyncs.h"

namespace cudalint {
namespace {

/// How the threads that miss a barrier make up for it. One that is not aligned may be met at another instruction.
enum class Meeting : uint8_t { Never, Perhaps, Always };

/// `events` are those of the barrier's block.
Meeting meetingAt(const Trace &trace, llvm::ArrayRef<Event> events, const Event &barrier) {
  if (trace.siteOf(barrier).isAlignedBarrier)
    return Meeting::Never;
  const unsigned arriving = trace.values.threadSet(barrier.certain).first();
  Meeting meeting = Meeting::Always;
  trace.values.threadSet(barrier.absent).forEach([&](unsigned absent) {
    int lead = 0; // The barriers that the arriving thread passes, less those of the absent one.
    bool isSure = true, hasOwnBarrier = false, meetsAgain = false;
    for (const Event &event : events) {
      const bool hasArriving = trace.threadsOf(event).has(arriving), hasAbsent = trace.threadsOf(event).has(absent);
      meetsAgain |= hasArriving && hasAbsent && &event > &barrier;
      if (event.kind != EventKind::Barrier || hasArriving == hasAbsent)
        continue;
      hasOwnBarrier |= hasAbsent;
      lead += hasAbsent ? -1 : 1;
      isSure &= event.certain == event.threads && event.context.extent == LoopExtent::Real &&
                !(event.context.doubts() | event.context.bounds());
    }
    // A thread that returns after its own barriers holds up none of the others.
    const bool isBehind = !hasOwnBarrier || (isSure && lead > 0 && meetsAgain);
    meeting = std::min(meeting, isBehind ? Meeting::Never : isSure && !lead ? Meeting::Always : Meeting::Perhaps);
  });
  return meeting;
}

} // namespace

BarrierFacts findDivergentBarriers(const Trace &trace, const KernelSource &source) {
  BarrierFacts facts{.irregular = trace.irregularBarrier ? trace.irregularBarrier : findSplitSync(trace)};
  llvm::DenseSet<SiteId> listed, divergent;
  llvm::DenseSet<std::pair<SiteId, const Event *>> examined; // In each block.
  llvm::ArrayRef<Event> block;
  unsigned blocks = 0;
  for (const Event &event : trace.events) {
    if (event.kind == EventKind::BlockStart) {
      ++blocks;
      block = llvm::ArrayRef(&event + 1, std::to_address(trace.events.end())).take_while([](const Event &each) {
        return each.kind != EventKind::BlockStart;
      });
    }
    if (!event.absent || !event.certain || event.context.guessed || event.context.extent != LoopExtent::Real ||
        divergent.contains(event.site) || !examined.insert({event.site, block.data()}).second)
      continue;
    listed.insert(event.site);
    const llvm::Instruction &barrier = *trace.siteOf(event).instruction;
    const ThreadSet &arriving = trace.values.threadSet(event.certain);
    const ThreadSet &absent = trace.values.threadSet(event.absent);
    const Meeting meeting = meetingAt(trace, block, event);
    if (meeting == Meeting::Never && divergent.insert(event.site).second)
      facts.divergent.push_back({placeOf(barrier, source), arriving.count(), absent.count(), arriving.first(),
                                 absent.first(), static_cast<WhichBlock>(blocks - 1),
                                 detourOf(trace, event, absent.first(), source)});
    else if (meeting == Meeting::Perhaps || event.context.mayLoseThreads)
      facts.gaps.add(Cause::IrregularBarrier, kBarriers, barrier);
    facts.irregular = facts.irregular ? facts.irregular : &barrier;
  }

  for (const Event &event : trace.events) {
    if (event.kind != EventKind::Barrier || !trace.siteOf(event).isDivergentBarrier || listed.contains(event.site))
      continue;
    const Context &context = event.context;
    const llvm::Instruction &barrier = *trace.siteOf(event).instruction;
    if (const auto test = trace.skippableBarriers.find(event.site);
        test != trace.skippableBarriers.end() && trace.siteOf(event).isAlignedBarrier && !context.guessed &&
        divergent.insert(event.site).second)
      facts.divergent.push_back(
          {.where = placeOf(barrier, source), .detour = detourAt(trace, test->second, source), .needsData = true});
    if (!context.mayLoseThreads && !event.absent && !context.doubts())
      continue;
    if (const Taint doubts = context.doubts() | context.bounds())
      facts.gaps.addDoubts(doubts, kBarriers, barrier);
    else
      facts.gaps.add(context.extent == LoopExtent::Real ? Cause::DataChoosesThreads : Cause::LoopCut, kBarriers,
                     barrier);
  }
  return facts;
}

std::optional<DivergentBarrier> findEndlessWait(const Trace &trace, const KernelSource &source) {
  const std::optional<Stall> &stall = trace.schedule.stall;
  if (!stall || stall->isGuessed || trace.trap)
    return std::nullopt;
  // Guessed sizes may give two loops counts that do not match, but cannot leave a barrier's first phase half done.
  if ((trace.steeredBy & (kGuessed | kFromPointer)) && (stall->phase > 0 || !stall->counts.hasBegun()))
    return std::nullopt;
  return DivergentBarrier{.where = placeOf(*trace.program.sites[stall->site].instruction, source),
                          .arrivingThread = stall->thread,
                          .block = stall->block,
                          .counts = stall->counts};
}

bool mayHandOver(const Ordering &ordering, const Trace &trace) {
  return llvm::any_of(ordering.intervals(), [&](const Interval &interval) {
    return llvm::any_of(interval.span.drop_front(), [&](const Event &event) { return trace.siteOf(event).mayWait; }) &&
           llvm::any_of(interval.events, [&](const Event *event) {
             return event->kind == EventKind::Access && !trace.siteOf(*event).onlyReads();
           });
  });
}

} // namespace cudalint
