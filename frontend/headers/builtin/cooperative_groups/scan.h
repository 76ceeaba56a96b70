// Prefix scans over a tile or a coalesced group, built on its shuffles.
#pragma once

#include "reduce.h"

namespace cooperative_groups {

template <class Group, class Ty, class Operator = plus<Ty>>
CUDALINT_DEVICE Ty inclusive_scan(const Group &group, Ty value, Operator op = {}) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    Ty earlier = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance)
      value = op(earlier, value);
  }
  return value;
}

template <class Group, class Ty, class Operator = plus<Ty>>
CUDALINT_DEVICE Ty exclusive_scan(const Group &group, Ty value, Operator op = {}) {
  Ty earlier = group.shfl_up(inclusive_scan(group, value, op), 1);
  return group.thread_rank() == 0 ? Ty() : earlier;
}

} // namespace cooperative_groups
