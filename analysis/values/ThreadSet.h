// A set of the threads of one block.
#pragma once

#include "core/Launch.h"

#include <array>
#include <bit>
#include <cstdint>

namespace cudalint {

class ThreadSet {
public:
  static constexpr unsigned kWarps = kMaxBlockThreads / kWarpSize;

  static ThreadSet firstThreads(unsigned count) {
    ThreadSet first;
    for (unsigned thread = 0; thread < count; ++thread)
      first.set(thread);
    return first;
  }

  static ThreadSet of(unsigned thread) { return ofLanes(thread / kWarpSize, 1U << thread % kWarpSize); }
  static ThreadSet ofLanes(unsigned warp, uint32_t lanes) {
    ThreadSet set;
    set.warps_[warp] = lanes;
    return set;
  }

  /// All threads of each aligned group of `size` warps that it has any thread of.
  ThreadSet wholeWarps(unsigned size = 1) const {
    ThreadSet whole;
    for (unsigned index = 0; index < kWarps; ++index)
      for (unsigned other = index - index % size; warps_[index] && other < kWarps && other / size == index / size;
           ++other)
        whole.warps_[other] = ~0U;
    return whole;
  }

  void set(unsigned thread) { warps_[thread / kWarpSize] |= 1U << (thread % kWarpSize); }
  bool has(unsigned thread) const { return (warps_[thread / kWarpSize] >> (thread % kWarpSize) & 1U) != 0; }
  uint32_t warp(unsigned index) const { return warps_[index]; }

  bool any() const {
    uint32_t all = 0;
    for (const uint32_t warp : warps_)
      all |= warp;
    return all != 0;
  }
  unsigned count() const {
    unsigned total = 0;
    for (const uint32_t warp : warps_)
      total += warp ? std::popcount(warp) : 0;
    return total;
  }
  /// The lowest thread, or 0 in an empty set.
  unsigned first() const {
    for (unsigned index = 0; index < kWarps; ++index)
      if (warps_[index])
        return index * kWarpSize + std::countr_zero(warps_[index]);
    return 0;
  }

  template <typename Visit> void forEach(Visit visit) const {
    for (unsigned index = 0; index < kWarps; ++index)
      forEachInWarp(index, visit);
  }
  template <typename Visit> void forEachInWarp(unsigned index, Visit &&visit) const {
    for (uint32_t rest = warps_[index]; rest; rest &= rest - 1)
      visit(index * kWarpSize + std::countr_zero(rest));
  }

  ThreadSet &operator|=(const ThreadSet &other) {
    for (unsigned index = 0; index < kWarps; ++index)
      warps_[index] |= other.warps_[index];
    return *this;
  }
  ThreadSet operator|(const ThreadSet &other) const { return ThreadSet(*this) |= other; }
  ThreadSet operator&(ThreadSet other) const {
    for (unsigned index = 0; index < kWarps; ++index)
      other.warps_[index] &= warps_[index];
    return other;
  }
  ThreadSet operator-(ThreadSet other) const {
    for (unsigned index = 0; index < kWarps; ++index)
      other.warps_[index] = warps_[index] & ~other.warps_[index];
    return other;
  }
  bool operator==(const ThreadSet &) const = default;

  const std::array<uint32_t, kWarps> &words() const { return warps_; }

private:
  std::array<uint32_t, kWarps> warps_{};
};

} // namespace cudalint
