// Tells which touches of an interval are unordered, by following warp syncs, arrivals and waits with vector clocks.
#pragma once

#include "analysis/models/Ordering.h"

#include <map>

namespace cudalint {

/// One thread's part in one access. With no event, it stands for none.
struct Touch {
  const Event *event = nullptr;
  unsigned thread = 0;
};

constexpr bool inSameWarp(unsigned a, unsigned b) { return a / kWarpSize == b / kWarpSize; }

/// The time at which the thread itself has waited for its asynchronous access, or `kNever`.
uint32_t ownWaitFor(const Trace &trace, const Touch &access);

class ThreadOrder {
public:
  explicit ThreadOrder(const Trace &trace) : trace_(trace) {}

  void startInterval(const Interval &interval);
  /// Takes the interval's synchronisations in their order. False for an arrival that could as well have counted towards
  /// the phase before, so that another schedule would order the accesses differently.
  bool pass(const Event &sync);
  bool isConcurrent(const Touch &earlier, const Touch &later) const {
    if (!earlier.event || earlier.event->isAsync)
      return earlier.event && !hasEnded(earlier, later);
    return earlier.thread != later.thread && trace_.timeOf(*earlier.event) > knownTo(later.thread, earlier.thread);
  }

private:
  /// For each thread, the time up to which its accesses are known to be done. Then for each barrier, the number of its
  /// phases that are known to be complete.
  using Clock = std::vector<uint32_t>;
  struct Arrivals {
    Clock clock;
    ThreadSet threads;
  };

  uint32_t knownTo(unsigned thread, size_t entry) const {
    return clocks_.empty() || !clocks_[thread] ? 0 : (*clocks_[thread])[entry];
  }
  size_t entryOf(Phase phase) const { return trace_.block.count() + phase.barrier; }
  bool hasEnded(const Touch &access, const Touch &later) const;
  void gather(Clock &into, const ThreadSet &threads, const Event &sync) const;
  void join(const ThreadSet &members, const Event &sync);
  bool arrive(const Event &arrival);
  void wait(const Event &wait);

  const Trace &trace_;
  uint32_t start_ = 0;
  std::vector<std::shared_ptr<const Clock>> clocks_; ///< Threads with the same history share one.
  std::map<Phase, Arrivals> phases_;
};

} // namespace cudalint
