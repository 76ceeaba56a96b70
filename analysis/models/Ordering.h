// What orders the shared accesses of a trace: block barriers for all threads, and warp syncs for some of them.
#pragma once

#include "analysis/models/Accesses.h"
#include "analysis/models/WarpOrder.h"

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

} // namespace cudalint
