#include "analysis/models/UnknownOrder.h"

namespace cudalint {

UnknownOrder::UnknownOrder(const Trace &trace) : trace_(trace) {
  for (const Site &site : trace.program.sites)
    if (site.mayWait)
      flags_.insert_range(site.targets);
}

bool UnknownOrder::maySignal(const Event &event) const {
  const Site &site = trace_.siteOf(event);
  return event.kind != EventKind::Access ||
         (!site.onlyReads() && (site.isVolatile || site.kind == AccessKind::Atomic || flags_.contains(event.object)));
}

void UnknownOrder::startInterval(const Interval &interval) {
  const auto isUnknownWait = [&](const Event &event) {
    return event.kind == EventKind::Sync ? event.op == SyncOp::Unknown : trace_.siteOf(event).mayWait;
  };
  const llvm::ArrayRef<Event> events = interval.span.drop_front();
  waits_.clear();
  if ((flags_.empty() && trace_.schedule.events.empty()) || llvm::none_of(events, isUnknownWait))
    return;
  waits_.assign(trace_.block.count(), {nullptr, kNever});
  lastSignals_.assign(trace_.block.count(), 0);
  const Event *wait = nullptr;
  for (const Event &event : events) {
    wait = isUnknownWait(event) ? &event : wait;
    // Whatever synchronises with other threads may learn what their waits did.
    const bool learns =
        wait == &event || (wait && (event.kind == EventKind::WarpSync || event.kind == EventKind::Wait));
    if (const bool signals = maySignal(event); learns || signals)
      trace_.threadsOf(event).forEach([&](unsigned thread) {
        if (learns && !waits_[thread].first)
          waits_[thread] = {wait, trace_.timeOf(event)};
        if (signals)
          lastSignals_[thread] = trace_.timeOf(event);
      });
  }
}

const Event *UnknownOrder::waitBetween(const Touch &first, const Touch &second) const {
  const auto &[wait, since] = waits_[second.thread];
  const bool signals = first.event->isAsync || lastSignals_[first.thread] >= trace_.timeOf(*first.event);
  return signals && since <= trace_.timeOf(*second.event) ? wait : nullptr;
}

const Event *UnknownOrder::waitAround(const Touch &a, const Touch &b) const {
  if (waits_.empty())
    return nullptr;
  const Event *wait = waitBetween(a, b);
  return wait ? wait : waitBetween(b, a);
}

} // namespace cudalint
