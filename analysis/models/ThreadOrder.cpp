#include "analysis/models/ThreadOrder.h"

#include "analysis/models/WarpSyncs.h"

namespace cudalint {
namespace {

void raise(std::vector<uint32_t> &clock, const std::vector<uint32_t> &other) {
  std::ranges::transform(clock, other, clock.begin(), std::ranges::max);
}

} // namespace

uint32_t ownWaitFor(const Trace &trace, const Touch &access) {
  for (const Ending &ending : trace.endingsOf(*access.event))
    if (!ending.phase.barrier && trace.values.threadSet(ending.threads).has(access.thread))
      return ending.time;
  return kNever;
}

void ThreadOrder::startInterval(const Interval &interval) {
  start_ = trace_.timeOf(interval.span.front());
  clocks_.clear();
  phases_.clear();
}

bool ThreadOrder::hasEnded(const Touch &access, const Touch &later) const {
  return llvm::any_of(trace_.endingsOf(*access.event), [&](const Ending &ending) {
    if (!trace_.values.threadSet(ending.threads).has(access.thread))
      return false;
    if (ending.time <= start_ || ending.phase.barrier)
      return ending.time <= start_ || knownTo(later.thread, entryOf(ending.phase)) > ending.phase.number;
    return ending.time <=
           (access.thread == later.thread ? trace_.timeOf(*later.event) : knownTo(later.thread, access.thread));
  });
}

void ThreadOrder::gather(Clock &into, const ThreadSet &threads, const Event &sync) const {
  into.resize(entryOf({trace_.schedule.barriers + 1}));
  const Clock *last = nullptr;
  threads.forEach([&](unsigned thread) {
    if (const Clock *own = clocks_[thread].get(); own && own != std::exchange(last, own))
      raise(into, *own);
    into[thread] = trace_.timeOf(sync);
  });
}

void ThreadOrder::join(const ThreadSet &members, const Event &sync) {
  const auto joined = std::make_shared<Clock>();
  gather(*joined, members, sync);
  members.forEach([&](unsigned thread) { clocks_[thread] = joined; });
}

bool ThreadOrder::arrive(const Event &arrival) {
  const ThreadSet &threads = trace_.threadsOf(arrival);
  const auto [own, isNew] = phases_.try_emplace(arrival.phase);
  const auto before = own == phases_.begin() ? phases_.end() : std::prev(own);
  bool isAfterLast = true;
  if (before != phases_.end() && before->first.barrier == arrival.phase.barrier) {
    if (isNew)
      own->second.clock = before->second.clock;
    const bool isAlone = threads.count() == 1 && before->second.threads == threads;
    if (!isAlone && arrival.op != SyncOp::Commit)
      threads.forEach(
          [&](unsigned thread) { isAfterLast &= knownTo(thread, entryOf(arrival.phase)) >= arrival.phase.number; });
  }
  own->second.threads |= threads;
  gather(own->second.clock, threads, arrival);
  return isAfterLast;
}

void ThreadOrder::wait(const Event &wait) {
  const auto arrivals = phases_.find(wait.phase);
  std::shared_ptr<const Clock> old, made;
  trace_.threadsOf(wait).forEach([&](unsigned thread) {
    if (!made || clocks_[thread] != old) {
      old = clocks_[thread];
      Clock clock = old ? *old : Clock(entryOf({trace_.schedule.barriers + 1}));
      if (arrivals != phases_.end())
        raise(clock, arrivals->second.clock);
      clock[entryOf(wait.phase)] = std::max(clock[entryOf(wait.phase)], wait.phase.number + 1);
      made = std::make_shared<Clock>(std::move(clock));
    }
    clocks_[thread] = made;
  });
}

bool ThreadOrder::pass(const Event &sync) {
  clocks_.resize(trace_.block.count());
  if (sync.kind == EventKind::Arrive)
    return arrive(sync);
  if (sync.kind == EventKind::Wait)
    wait(sync);
  else
    forEachMeeting(trace_, sync, [&](const ThreadSet &members) { join(members, sync); });
  return true;
}

} // namespace cudalint
