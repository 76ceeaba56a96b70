// A group's asynchronous copy, and the wait for it.
#pragma once

#include "../cooperative_groups.h"
#include "../cuda/barrier"

namespace cooperative_groups {

template <class Group, class Ty, class Size>
CUDALINT_DEVICE void memcpy_async(const Group &group, Ty *to, const Ty *from, const Size &bytes) {
  __cudalint::copyInPieces<__cudalint::alignmentOfCopy<Ty, Size>>(group, to, from, bytes);
  __pipeline_commit();
}
template <class Group, class Ty>
CUDALINT_DEVICE void memcpy_async(const Group &group, Ty *to, size_t toCount, const Ty *from, size_t fromCount) {
  memcpy_async(group, to, from, min(toCount, fromCount) * sizeof(Ty));
}

template <unsigned Stages, class Group> CUDALINT_DEVICE void wait_prior(const Group &group) {
  __pipeline_wait_prior(Stages);
  group.sync();
}
template <class Group> CUDALINT_DEVICE void wait(const Group &group) { wait_prior<0>(group); }

} // namespace cooperative_groups
