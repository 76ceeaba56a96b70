// Follows the synchronisations of lanes, and of tiles of several warps, to tell which touches of an interval are
// unordered.
#pragma once

#include "analysis/sim/Trace.h"

namespace cudalint {

/// One thread's part in one access. With no event, it stands for none.
struct Touch {
  const Event *event = nullptr;
  unsigned thread = 0;
};

constexpr bool inSameWarp(unsigned a, unsigned b) { return a / kWarpSize == b / kWarpSize; }

class WarpOrder {
public:
  explicit WarpOrder(const Trace &trace) : trace_(trace) {}

  /// Takes the synchronisations in the trace's order.
  void pass(const Event &sync);
  bool isConcurrent(const Touch &earlier, const Touch &later) const {
    if (!earlier.event || earlier.thread == later.thread)
      return false;
    if (lanes_.empty())
      return true;
    return timeOf(*earlier.event) > (inSameWarp(earlier.thread, later.thread)
                                         ? lanes_[later.thread][earlier.thread % kWarpSize]
                                         : warps_[later.thread / kWarpSize][earlier.thread / kWarpSize]);
  }

private:
  /// For each lane of one warp, or each warp of the block: the time up to which its accesses are known to be done.
  using Clock = std::array<uint32_t, kWarpSize>;

  uint32_t timeOf(const Event &event) const { return &event - trace_.events.data(); }
  void join(Clock *clocks, uint32_t members, const Event &sync) const;

  const Trace &trace_;
  std::vector<Clock> lanes_, warps_; ///< Of each thread, and of each warp.
};

/// The first synchronisation at which lanes, or the warps of a tile, wait for others that come to it along another
/// branch. The simulator runs one branch after the other, so the order of its events is then wrong. Null if none does.
const llvm::Instruction *findSplitSync(const Trace &trace);

} // namespace cudalint
