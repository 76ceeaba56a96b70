// Divides a trace's shared accesses at its block barriers, which order all threads.
#pragma once

#include "analysis/models/Accesses.h"

namespace cudalint {

/// What one block does between two barriers.
struct Interval {
  llvm::ArrayRef<Event> span;          ///< All its events, from the barrier that starts it.
  std::vector<const Event *> events;   ///< Its shared accesses, with the warp syncs, arrivals and waits among them.
  std::vector<const Event *> inFlight; ///< The asynchronous accesses of earlier intervals that have not ended.
};

class Ordering {
public:
  /// As if the trace had only the events that `keeps` takes.
  explicit Ordering(const Trace &trace, llvm::function_ref<bool(const Event &)> keeps = nullptr);

  llvm::ArrayRef<Interval> intervals() const { return intervals_; }
  /// Without those that repeat an earlier one, as the passes of a loop mostly do.
  llvm::ArrayRef<const Interval *> distinctIntervals() const { return distinct_; }

private:
  std::vector<Interval> intervals_;
  std::vector<const Interval *> distinct_;
};

} // namespace cudalint
