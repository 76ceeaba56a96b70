// Follows the asynchronous accesses of a schedule from their issue to the waits that cover them.
#pragma once

#include "analysis/sim/Trace.h"

namespace cudalint {

class AsyncAccesses {
public:
  /// It notes each ending in the trace's schedule, at the time of the schedule's next event.
  explicit AsyncAccesses(Trace &trace) : trace_(trace), schedule_(trace.schedule) {}

  /// For the schedule's last event.
  void begin();
  /// `group` names the group that the threads' open accesses now form.
  void commit(Queue queue, const ThreadSet &threads, uint32_t group);
  /// Ends the accesses of all groups but the newest `mostPending`. Returns the newest group that ended.
  std::optional<uint32_t> wait(Queue queue, const ThreadSet &threads, uint64_t mostPending);
  /// The threads' open accesses in the queue end with that phase, whatever else ends them.
  void signal(Queue queue, const ThreadSet &threads, Phase phase);
  /// The thread's bulk load that no barrier has been named for yet, or null.
  const Event *openLoadOf(unsigned thread) const;
  /// Some thread has seen the phase complete.
  void noteComplete(Phase phase);
  /// After an operation that may have waited for anything, ends the threads' accesses, and all that barriers signal.
  void endAll(const ThreadSet &threads);

private:
  struct Open {
    uint32_t position = 0;
    ThreadSet threads;
    uint32_t age = 0; ///< The commits since its issue.
    uint32_t group = 0;
  };

  /// Visits the part of each open access that `threads` make. `visit` returns whether that stays open.
  void update(Queue queue, const ThreadSet &threads, llvm::function_ref<bool(Open &)> visit);
  void end(const Open &open);
  uint32_t now() const { return schedule_.events.size(); }

  Trace &trace_;
  Schedule &schedule_;
  std::array<std::vector<Open>, static_cast<size_t>(Queue::BulkLoads) + 1> open_;
  std::vector<std::pair<uint32_t, size_t>> signalled_; ///< The endings by a phase that no thread has seen yet.
};

} // namespace cudalint
