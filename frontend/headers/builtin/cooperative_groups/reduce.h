// Reductions over a tile or a coalesced group, built on its shuffles.
#pragma once

#include "../cooperative_groups.h"

namespace cooperative_groups {

#define CUDALINT_GROUP_OPERATOR(name, result)                                                                          \
  template <class Ty> struct name {                                                                                    \
    __device__ Ty operator()(Ty a, Ty b) const { return result; }                                                      \
  };
CUDALINT_GROUP_OPERATOR(plus, a + b)
CUDALINT_GROUP_OPERATOR(less, b < a ? b : a)
CUDALINT_GROUP_OPERATOR(greater, a < b ? b : a)
CUDALINT_GROUP_OPERATOR(bit_and, a &b)
CUDALINT_GROUP_OPERATOR(bit_or, a | b)
CUDALINT_GROUP_OPERATOR(bit_xor, a ^ b)

template <unsigned Size, class Ty, class Operator>
CUDALINT_DEVICE auto reduce(const thread_block_tile<Size> &tile, Ty value, Operator op) -> decltype(op(value, value)) {
  decltype(op(value, value)) total = value;
  for (unsigned distance = Size / 2; distance > 0; distance /= 2)
    total = op(total, tile.shfl_xor(total, distance));
  return total;
}

template <class Ty, class Operator>
CUDALINT_DEVICE auto reduce(const coalesced_group &group, Ty value, Operator op) -> decltype(op(value, value)) {
  decltype(op(value, value)) total = group.shfl(value, 0);
  for (unsigned rank = 1; rank < group.size(); ++rank)
    total = op(total, group.shfl(value, rank));
  return total;
}

} // namespace cooperative_groups
