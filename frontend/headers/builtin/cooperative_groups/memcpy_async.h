// A group's asynchronous copy, as an opaque call, and the wait for it.
#pragma once

#include "../cooperative_groups.h"
#include "../cuda/barrier"

namespace cooperative_groups {

template <class Group> CUDALINT_DEVICE void memcpy_async(const Group &, void *to, const void *from, size_t bytes) {
  __cudalint_copy_async(to, from, bytes);
}
template <class Group, class Ty>
CUDALINT_DEVICE void memcpy_async(const Group &, Ty *to, size_t toCount, const Ty *from, size_t fromCount) {
  __cudalint_copy_async(to, from, min(toCount, fromCount) * sizeof(Ty));
}

template <class Group> CUDALINT_DEVICE void wait(const Group &group) { group.sync(); }
template <unsigned Stages, class Group> CUDALINT_DEVICE void wait_prior(const Group &group) { group.sync(); }

} // namespace cooperative_groups
