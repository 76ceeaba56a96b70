#include "analysis/sim/Scheduler.h"

#include "analysis/sim/BarrierStates.h"

#include <deque>

namespace cudalint {
namespace {

constexpr unsigned kWarpsOfGroup = 4;

/// Threads go through the events in groups, which part where some must wait and join where they meet.
class BlockScheduler {
public:
  BlockScheduler(Trace &trace, llvm::ArrayRef<Event> events)
      : trace_(trace), events_(events), everyone_(ThreadSet::firstThreads(trace.block.count())), async_(trace),
        barriers_(trace, async_) {}

  /// Arrivals come last and in turn. So each wait is begun as early as it can be, and takes in no later phase than it
  /// must.
  void run() {
    ready_[0] = everyone_;
    while (!ready_.empty() || !arriving_.empty() || !parked_.empty()) {
      const size_t before = trace_.schedule.events.size() + exits_;
      for (const auto &[position, threads] : std::exchange(parked_, {}))
        ready_[position] |= threads;
      while (!ready_.empty())
        advance();
      if (!arriving_.empty())
        arrive();
      else if (!parked_.empty() && trace_.schedule.events.size() + exits_ == before)
        stall();
    }
  }

private:
  struct Arrival {
    size_t position = 0;
    ThreadSet warps, rest; ///< All that stand here, and those that are still to arrive.
  };

  void advance() {
    size_t position = ready_.begin()->first;
    ThreadSet group;
    do {
      for (std::map<size_t, ThreadSet> *others : {&ready_, &parked_})
        if (const auto met = others->extract(position))
          group |= met.mapped();
      if (position == events_.size()) {
        exits_ += group.count();
        return barriers_.noteExited(group);
      }
      group = step(position++, group);
    } while (group.any());
  }

  /// Returns the threads that go on.
  ThreadSet step(size_t position, ThreadSet group) {
    const Event &event = events_[position];
    ThreadSet threads = trace_.threadsOf(event) & group;
    if (!threads.any())
      return group;
    ThreadSet held = threads & lateAt(position);
    threads = threads - held;
    if (!threads.any()) {
      // All of them wait for the late ones.
    } else if (event.kind != EventKind::Sync) {
      record(event, threads);
    } else if (isWait(event.op)) {
      held |= barriers_.wait(event, threads);
    } else if (isArrival(event.op) && !(event.op == SyncOp::Issued && event.offset.sameAs({}))) {
      arriving_.push_back({position, threads.wholeWarps() & (group - held), threads});
      group = group - arriving_.back().warps;
    } else {
      perform(event, threads);
    }
    if (held.any())
      parked_[position] |= held;
    return group - held;
  }

  /// The number of warps that must come to the event together, or 0.
  static unsigned warpsJoinedBy(const Event &event) {
    if (event.kind != EventKind::Sync)
      return event.kind == EventKind::Barrier    ? ThreadSet::kWarps
             : event.kind == EventKind::WarpSync ? std::max<unsigned>(event.tileWarps, 1)
                                                 : 0;
    return event.op == SyncOp::ArriveAtNamed ? 1 : isOfProducts(event) ? kWarpsOfGroup : 0;
  }

  static bool isOfProducts(const Event &event) {
    return (event.op == SyncOp::Commit || event.op == SyncOp::WaitForGroups) && queueOf(event) == Queue::Products;
  }
  static Queue queueOf(const Event &event) { return static_cast<Queue>(event.offset.base); }

  /// The threads that must stay here until others have caught up.
  ThreadSet lateAt(size_t position) const {
    const Event &event = events_[position];
    const unsigned warps = warpsJoinedBy(event);
    if (!warps)
      return {};
    ThreadSet behind;
    for (const auto &[earlier, threads] : llvm::make_range(parked_.begin(), parked_.lower_bound(position)))
      behind |= threads;
    for (const Arrival &arrival : arriving_)
      if (arrival.position < position)
        behind |= arrival.warps;
    // A block barrier also waits for the threads that will exit without it.
    return (event.kind == EventKind::Barrier ? behind : behind & trace_.threadsOf(event)).wholeWarps(warps);
  }

  void record(const Event &event, const ThreadSet &threads) {
    const bool isPlain = !trace_.siteOf(event).isVolatile && trace_.siteOf(event).kind != AccessKind::Atomic;
    if (trace_.isAccess(event, Space::Global) && isPlain)
      return;
    trace_.addToSchedule(event, threads);
    if (event.isAsync)
      async_.begin();
  }

  /// The operations that hold no thread up, and let none go on.
  void perform(const Event &event, const ThreadSet &threads) {
    const bool isSure = event.context.extent == LoopExtent::Real && trace_.values.isKnownIn(event.operand(), threads) &&
                        trace_.values.isCloseInEachWarp(event.operand(), threads, 0);
    if (event.op == SyncOp::Init)
      barriers_.initialise(event, threads);
    else if (event.op == SyncOp::Unknown || (event.op != SyncOp::Issued && !isSure))
      async_.endAll(threads);
    else if (event.op != SyncOp::Issued)
      for (unsigned warp = 0; warp < trace_.warps(); warp += kWarpsOfGroup)
        if (const ThreadSet own = threads & ThreadSet::of(warp * kWarpSize).wholeWarps(kWarpsOfGroup); own.any())
          performOnGroups(event, own);
    if (event.op == SyncOp::WaitForGroups && (!isSure || event.certain != event.threads))
      trace_.schedule.doubtfulWaits.insert(event.site);
    trace_.addToSchedule(event, threads);
  }

  /// The four warps make one product together, so a group that has ended for one of them has ended for all.
  void performOnGroups(const Event &event, const ThreadSet &threads) {
    uint32_t &barrier = productBarriers_[threads.first() / kWarpSize / kWarpsOfGroup];
    if (isOfProducts(event) && !barrier)
      barrier = ++trace_.schedule.barriers;
    if (event.op == SyncOp::Commit) {
      async_.commit(queueOf(event), threads, event.index);
      if (isOfProducts(event)) {
        async_.signal(Queue::Products, threads, {barrier, event.index});
        trace_.addToSchedule(event, threads, {barrier, event.index});
      }
    } else if (const std::optional<uint32_t> group =
                   async_.wait(queueOf(event), threads, trace_.values.inThread(event.operand(), threads.first()));
               group && isOfProducts(event)) {
      async_.noteComplete({barrier, *group});
      trace_.addToSchedule(event, threads, {barrier, *group});
    }
  }

  void arrive() {
    Arrival arrival = arriving_.front();
    arriving_.pop_front();
    const Event &event = events_[arrival.position];
    if (event.op == SyncOp::ArriveAtNamed && splitsWarp(arrival.position))
      barriers_.lose(event, arrival.rest);
    arrival.rest = barriers_.arrive(event, arrival.rest);
    if (arrival.rest.any())
      arriving_.push_back(arrival);
    else
      ready_[arrival.position + 1] |= arrival.warps;
  }

  /// Whether some lanes pass the event by and go on running, while others of their warp come to it.
  bool splitsWarp(size_t position) const {
    const ThreadSet &threads = trace_.threadsOf(events_[position]);
    const ThreadSet others = (threads.wholeWarps() & everyone_) - threads;
    return others.any() && llvm::any_of(events_.drop_front(position),
                                        [&](const Event &later) { return (trace_.threadsOf(later) & others).any(); });
  }

  /// No thread can go on. Notes the wait that is most likely to blame, and then lets all of them pass.
  void stall() {
    std::optional<Stall> found;
    bool isSure = trace_.schedule.doubtfulWaits.empty() && !trace_.schedule.stall;
    for (const auto &[position, threads] : parked_) {
      const Event &event = events_[position];
      if (event.kind == EventKind::Sync && isWait(event.op)) {
        const std::optional<Stall> own = barriers_.stallOf(event, threads.first());
        isSure &= own.has_value();
        if (own && (!found || (own->counts.hasBegun() && !found->counts.hasBegun())))
          found = own;
      }
      // Lanes are held here for their whole warp, which a narrower mask does not ask for.
      isSure &= event.kind != EventKind::WarpSync || event.offset.sameAs({kTrue});
    }
    if (isSure)
      trace_.schedule.stall = found;
    barriers_.loseAll();
  }

  Trace &trace_;
  llvm::ArrayRef<Event> events_;
  const ThreadSet everyone_;
  AsyncAccesses async_;
  BarrierStates barriers_;
  std::map<size_t, ThreadSet> ready_, parked_; ///< By the position of their next event.
  std::deque<Arrival> arriving_;
  std::array<uint32_t, ThreadSet::kWarps / kWarpsOfGroup> productBarriers_{};
  size_t exits_ = 0;
};

} // namespace

void schedule(Trace &trace) {
  if (llvm::none_of(trace.events, [](const Event &event) { return event.kind == EventKind::Sync || event.isAsync; }))
    return;
  unsigned blocks = 0;
  for (const llvm::ArrayRef<Event> block : trace.blocks()) {
    const bool hadStall = trace.schedule.stall.has_value();
    trace.schedule.events.push_back(block.front());
    BlockScheduler(trace, block.drop_front()).run();
    if (trace.schedule.stall && !hadStall)
      trace.schedule.stall->block = static_cast<WhichBlock>(blocks);
    ++blocks;
  }
}

} // namespace cudalint
