#include "analysis/models/Barriers.h"

#include "analysis/ir/Places.h"

namespace cudalint {

BarrierFacts findDivergentBarriers(const Trace &trace, const KernelSource &source) {
  BarrierFacts facts{.irregular = trace.irregularBarrier};
  llvm::DenseSet<SiteId> listed;
  unsigned blocks = 0;
  for (const Event &event : trace.events) {
    blocks += event.kind == EventKind::BlockStart ? 1 : 0;
    if (!event.absent || !event.certain || event.context.guessed || event.context.extent != LoopExtent::Real ||
        !listed.insert(event.site).second)
      continue;
    const llvm::Instruction &barrier = *trace.siteOf(event).instruction;
    const ThreadSet &arriving = trace.values.threadSet(event.certain);
    const ThreadSet &absent = trace.values.threadSet(event.absent);
    facts.divergent.push_back(
        {placeOf(barrier, source), arriving.count(), absent.count(), arriving.first(), absent.first(), blocks > 1});
    facts.irregular = facts.irregular ? facts.irregular : &barrier;
  }

  for (const Event &event : trace.events) {
    if (event.kind != EventKind::Barrier || !trace.siteOf(event).isDivergentBarrier || listed.contains(event.site))
      continue;
    const Context &context = event.context;
    const llvm::Instruction &barrier = *trace.siteOf(event).instruction;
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

} // namespace cudalint
