#include "analysis/sim/BarrierStates.h"

namespace cudalint {

BarrierStates::Barrier BarrierStates::fresh(bool isLost) {
  return {.phase = {++trace_.schedule.barriers},
          .isLost = isLost || hasLostAll_,
          .ownPhases = std::vector<uint32_t>(trace_.block.count())};
}

BarrierStates::Barrier *BarrierStates::barrierOf(const Event &event, unsigned thread) {
  const std::pair key{isOfNamedBarrier(event.op), trace_.values.inThread(event.offset, thread)};
  if (!isKnown(key.second))
    return nullptr;
  const auto found = barriers_.find(key);
  // An mbarrier that nothing has initialised may hold anything.
  return found != barriers_.end() ? &found->second : &(barriers_[key] = fresh(!key.first));
}

bool BarrierStates::isSure(const Event &event) const {
  return event.context.extent == LoopExtent::Real && event.certain == event.threads &&
         (event.op == SyncOp::Issued || trace_.values.isKnownIn(event.operand(), trace_.threadsOf(event)));
}

void BarrierStates::lose(const Event &event, const ThreadSet &threads) {
  threads.forEach([&](unsigned thread) {
    if (Barrier *barrier = barrierOf(event, thread))
      barrier->isLost = true;
    else
      loseAll();
  });
}

void BarrierStates::loseAll() {
  hasLostAll_ = true;
  for (Barrier &barrier : llvm::make_second_range(barriers_))
    barrier.isLost = true;
}

void BarrierStates::initialise(const Event &event, const ThreadSet &threads) {
  if (!isSure(event))
    return lose(event, threads);
  threads.forEach([&](unsigned thread) {
    Barrier *barrier = barrierOf(event, thread);
    if (!barrier)
      return loseAll();
    if (barrier->isLost || barrier->phase.number || barrier->arrived.any())
      *barrier = fresh(false);
    barrier->expected = barrier->pending = static_cast<int64_t>(trace_.values.inThread(event.operand(), thread));
    barrier->isGuessed = (event.operand().taint & kGuessed) != 0;
  });
}

void BarrierStates::count(Barrier &barrier, const Event &event, unsigned thread) {
  const auto number = static_cast<int64_t>(trace_.values.inThread(event.operand(), thread));
  const ThreadSet self = ThreadSet::of(thread);
  barrier.isGuessed |= event.op != SyncOp::Issued && ((event.operand().taint | event.context.guessed) & kGuessed);
  switch (event.op) {
  case SyncOp::ExpectBytes: barrier.bytes += number; return;
  case SyncOp::Issued:
    if (const Event *load = async_.openLoadOf(thread)) {
      barrier.bytes -= load->width;
      barrier.hasUnknownBytes |= load->size == Size::Unknown;
      barrier.isGuessed |= load->size == Size::Guessed || load->guesses();
    } else {
      barrier.isLost = true;
    }
    return async_.signal(Queue::BulkLoads, self, barrier.phase);
  case SyncOp::ArriveAtNamed:
    if (!barrier.arrived.any()) {
      barrier.expected = barrier.pending = number;
      barrier.isForAll = number == 0;
    }
    barrier.isLost |= barrier.expected != number;
    // A warp counts whole, once its last thread has come.
    if (trace_.threadsOf(event).warp(thread / kWarpSize) >> thread % kWarpSize == 1 && !barrier.isForAll)
      barrier.pending -= kWarpSize;
    break;
  case SyncOp::Drop: barrier.expected -= number; [[fallthrough]];
  default: barrier.pending -= number;
  }
  barrier.arrived |= self;
  barrier.ownPhases[thread] = barrier.phase.number + 1;
  barrier.isLost |= barrier.pending < 0;
}

bool BarrierStates::completePhase(Barrier &barrier) {
  barrier.isLost |= barrier.hasUnknownBytes && !barrier.pending;
  if (barrier.isLost || barrier.pending || barrier.bytes || !barrier.arrived.any() ||
      (barrier.isForAll && (barrier.arrived | exited_).count() < trace_.block.count()))
    return false;
  ++barrier.phase.number;
  barrier.pending = barrier.expected;
  barrier.arrived = {};
  return true;
}

ThreadSet BarrierStates::arrive(const Event &event, ThreadSet threads) {
  if (!isSure(event))
    lose(event, threads);
  Barrier *barrier = barrierOf(event, threads.first());
  if (!barrier) {
    loseAll();
    trace_.addToSchedule(event, threads);
    return {};
  }
  const Phase phase = barrier->phase;
  ThreadSet done;
  bool isComplete = false;
  threads.forEach([&](unsigned thread) {
    if (isComplete || (!event.offset.isUniform() && barrierOf(event, thread) != barrier))
      return;
    done.set(thread);
    count(*barrier, event, thread);
    isComplete = completePhase(*barrier);
  });
  if (event.op == SyncOp::ArriveAfterCopies)
    async_.signal(Queue::Copies, done, phase);
  if (barrier->isLost)
    trace_.addToSchedule(event, done);
  else if (event.op != SyncOp::ExpectBytes)
    trace_.addToSchedule(event, done, phase);
  return threads - done;
}

void BarrierStates::passInDoubt(const Event &event, const ThreadSet &threads) {
  async_.endAll(threads);
  trace_.addToSchedule(event, threads).op = SyncOp::Unknown;
  trace_.schedule.doubtfulWaits.insert(event.site);
}

ThreadSet BarrierStates::wait(const Event &event, const ThreadSet &threads) {
  ThreadSet waiting, doubtful;
  std::map<Phase, ThreadSet> passing;
  const bool isSureWait = isSure(event);
  const Barrier *barrier = barrierOf(event, threads.first());
  threads.forEach([&](unsigned thread) {
    barrier = event.offset.isUniform() ? barrier : barrierOf(event, thread);
    const bool isByParity = event.op == SyncOp::WaitForParity;
    if (!barrier || barrier->isLost || !isSureWait || (!isByParity && !barrier->ownPhases[thread]))
      return doubtful.set(thread);
    const uint32_t complete = barrier->phase.number;
    if (isByParity ? ((complete ^ trace_.values.inThread(event.operand(), thread)) & 1) == 0
                   : complete < barrier->ownPhases[thread])
      waiting.set(thread);
    else if (complete > 0) // Before the first, a wait for an odd phase passes.
      passing[{barrier->phase.barrier, (isByParity ? complete : barrier->ownPhases[thread]) - 1}].set(thread);
  });
  for (const auto &[phase, those] : passing) {
    async_.noteComplete(phase);
    trace_.addToSchedule(event, those, phase);
  }
  if (doubtful.any())
    passInDoubt(event, doubtful);
  return waiting;
}

void BarrierStates::noteExited(const ThreadSet &threads) {
  exited_ |= threads;
  for (Barrier &barrier : llvm::make_second_range(barriers_))
    if (barrier.isForAll)
      completePhase(barrier);
}

std::optional<Stall> BarrierStates::stallOf(const Event &event, unsigned thread) {
  const Barrier &barrier = *barrierOf(event, thread);
  const bool isNamed = isOfNamedBarrier(event.op);
  // Barrier 0 is also that of `__syncthreads`.
  if (isNamed && (trace_.offsetOf(event, thread) == 0 || (!barrier.isForAll && barrier.pending <= exited_.count())))
    return std::nullopt;
  const int64_t expected =
      barrier.isForAll ? (ThreadSet::firstThreads(trace_.block.count()) - exited_).count() : barrier.expected;
  return Stall{
      event.site,
      thread,
      barrier.phase.number,
      barrier.isGuessed,
      {isNamed, expected, barrier.isForAll ? barrier.arrived.count() : expected - barrier.pending, barrier.bytes}};
}

} // namespace cudalint
