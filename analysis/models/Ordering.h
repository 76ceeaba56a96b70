// What orders the shared accesses of a trace: block barriers for all threads, and warp synchronisation within a warp.
#pragma once

#include "analysis/models/Accesses.h"

namespace cudalint {

/// The shared accesses of one block between two barriers, with the warp synchronisations among them.
using Interval = std::vector<const Event *>;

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

/// One thread's part in one access. With no event, it stands for none.
struct Touch {
  const Event *event = nullptr;
  unsigned thread = 0;
};

constexpr bool inSameWarp(unsigned a, unsigned b) { return a / kWarpSize == b / kWarpSize; }

/// Follows the warp synchronisations of a trace in their order, to tell which touches of one interval are unordered.
class WarpOrder {
public:
  explicit WarpOrder(const Trace &trace) : trace_(trace), lastSync_(trace.block.count()) {}

  void pass(const Event &sync) {
    trace_.threadsOf(sync).forEach([&](unsigned thread) { lastSync_[thread] = &sync; });
  }
  bool isConcurrent(const Touch &earlier, const Touch &later) const {
    return earlier.event && earlier.thread != later.thread &&
           !(inSameWarp(earlier.thread, later.thread) && lastSync_[earlier.thread] > earlier.event &&
             lastSync_[later.thread] > earlier.event);
  }

private:
  const Trace &trace_;
  std::vector<const Event *> lastSync_;
};

} // namespace cudalint
