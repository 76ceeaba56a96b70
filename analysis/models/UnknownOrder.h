// Tells which pairs of accesses a lock, a flag or another wait that is not modelled may put in order.
#pragma once

#include "analysis/models/ThreadOrder.h"

namespace cudalint {

/// One access can only come before another in this way if its thread signals afterwards, and the other thread waits
/// first.
class UnknownOrder {
public:
  explicit UnknownOrder(const Trace &trace);

  void startInterval(const Interval &interval);
  /// The wait that may order the two, either way round. Null if there is none.
  const Event *waitAround(const Touch &a, const Touch &b) const;

private:
  bool maySignal(const Event &event) const;
  const Event *waitBetween(const Touch &first, const Touch &second) const;

  const Trace &trace_;
  llvm::SmallDenseSet<ObjectId> flags_;
  /// For each thread: its first such wait, and the time from which it may know what that wait learned.
  std::vector<std::pair<const Event *, uint32_t>> waits_;
  std::vector<uint32_t> lastSignals_;
};

} // namespace cudalint
