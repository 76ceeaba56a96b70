#include "analysis/sim/Trace.h"

namespace cudalint {

llvm::ArrayRef<Ending> Trace::endingsOf(const Event &access) const {
  const auto found = schedule.endings.find(timeOf(access));
  return found == schedule.endings.end() ? llvm::ArrayRef<Ending>() : found->second;
}

llvm::SmallVector<llvm::ArrayRef<Event>, 3> Trace::blocks() const {
  llvm::SmallVector<llvm::ArrayRef<Event>, 3> blocks;
  for (const Event &event : events)
    if (event.kind == EventKind::BlockStart)
      blocks.emplace_back(event);
    else
      blocks.back() = {blocks.back().begin(), &event + 1};
  return blocks;
}

void Trace::add(Event event) {
  event.index = events.size();
  events.push_back(event);
}

Event &Trace::addToSchedule(const Event &event, const ThreadSet &threads, Phase phase) {
  Event &part = schedule.events.emplace_back(event);
  if (phase.barrier) {
    part.kind = isWait(event.op) || event.op == SyncOp::WaitForGroups ? EventKind::Wait : EventKind::Arrive;
    part.phase = phase;
  }
  if (threads != threadsOf(event))
    for (ThreadSetId *set : {&part.threads, &part.certain, &part.given})
      *set = values.intern(values.threadSet(*set) & threads);
  return part;
}

} // namespace cudalint
