#include "analysis/models/Bounds.h"

namespace cudalint {

BoundsFacts findOutOfBounds(const Trace &trace, const DistinctAccesses &blocks, const SharedBuffers &buffers,
                            const Launch &launch) {
  BoundsFacts facts;
  for (const auto &[block, events] : llvm::enumerate(blocks))
    for (const Event *event : events) {
      if (!event->isExact() || (event->offset.taint & kGuessed) || event->size == Size::Guessed)
        continue;
      const SharedBuffer &buffer = bufferOf(buffers, event->object);
      const bool isSized = !buffer.declaration.isDynamic || launch.dynamicSharedBytes;
      const int64_t size = isSized ? static_cast<int64_t>(buffer.bytes) : kMaxSharedBytes;
      if (!isSized)
        facts.gaps.add(Cause::UnknownDynamicSize, kBounds, *trace.siteOf(*event).instruction);
      // A count from data is most likely what keeps the index inside.
      const bool isUniformPath = llvm::all_of(trace.premises.of(event->context.premises), [](const Premise &premise) {
        return premise.kind == PremiseKind::Uniform || premise.kind == PremiseKind::LoopRuns;
      });
      int64_t &end = facts.ends[event->object];
      trace.threadsOf(*event).forEach([&](unsigned thread) {
        const int64_t offset = trace.offsetOf(*event, thread);
        end = std::max(end, offset + event->width);
        if (offset >= 0 && offset <= size - event->width)
          return;
        const bool isCertain = trace.values.threadSet(event->certain).has(thread);
        facts.leavesBuffer |= isCertain;
        const bool isShown = (isCertain || (isUniformPath && trace.values.threadSet(event->given).has(thread))) &&
                             !event->guesses() && !event->context.guessedLarge;
        if (!isShown)
          return facts.gaps.add(Cause::MayLeaveBuffer, kBounds, trace, *event);
        const Fault fault{event, {thread, offset, static_cast<WhichBlock>(block), !isCertain}};
        if (Fault &known = facts.faults.try_emplace(accessOf(trace, *event), fault).first->second;
            known.witness.needsData && isCertain)
          known = fault;
      });
    }
  return facts;
}

} // namespace cudalint
