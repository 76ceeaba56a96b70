// The __nv_atomic built-ins of nvcc 12.8, as LLVM atomic instructions. The simulator runs one block, so scopes are
// alike.
#pragma once

enum {
  __NV_ATOMIC_RELAXED = __ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME = __ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE = __ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE = __ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL = __ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST = __ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

namespace __cudalint {
template <class Ty> using Plain = __remove_cv(Ty);
}

#define CUDALINT_NV_ATOMIC_UPDATE(name)                                                                                \
  template <class Ty, class Value>                                                                                     \
  CUDALINT_DEVICE Ty __nv_atomic_fetch_##name(Ty *address, Value value, int order, int = 0) {                          \
    return __atomic_fetch_##name(address, Ty(value), order);                                                           \
  }                                                                                                                    \
  template <class Ty, class Value>                                                                                     \
  CUDALINT_DEVICE void __nv_atomic_##name(Ty *address, Value value, int order, int = 0) {                              \
    __atomic_fetch_##name(address, Ty(value), order);                                                                  \
  }
CUDALINT_NV_ATOMIC_UPDATE(add)
CUDALINT_NV_ATOMIC_UPDATE(sub)
CUDALINT_NV_ATOMIC_UPDATE(and)
CUDALINT_NV_ATOMIC_UPDATE(or)
CUDALINT_NV_ATOMIC_UPDATE(xor)
CUDALINT_NV_ATOMIC_UPDATE(min)
CUDALINT_NV_ATOMIC_UPDATE(max)

template <class Ty, class Value> CUDALINT_DEVICE void __nv_atomic_load(Ty *address, Value *result, int order, int = 0) {
  __atomic_load(address, result, order);
}
template <class Ty> CUDALINT_DEVICE Ty __nv_atomic_load_n(Ty *address, int order, int = 0) {
  __cudalint::Plain<Ty> result;
  __atomic_load(address, &result, order);
  return result;
}
template <class Ty, class Value> CUDALINT_DEVICE void __nv_atomic_store(Ty *address, Value *value, int order, int = 0) {
  __atomic_store(address, value, order);
}
template <class Ty, class Value>
CUDALINT_DEVICE void __nv_atomic_store_n(Ty *address, Value value, int order, int = 0) {
  __cudalint::Plain<Ty> converted = value;
  __atomic_store(address, &converted, order);
}
template <class Ty, class Value>
CUDALINT_DEVICE void __nv_atomic_exchange(Ty *address, Value *value, Value *result, int order, int = 0) {
  __atomic_exchange(address, value, result, order);
}
template <class Ty, class Value>
CUDALINT_DEVICE Ty __nv_atomic_exchange_n(Ty *address, Value value, int order, int = 0) {
  __cudalint::Plain<Ty> converted = value, result;
  __atomic_exchange(address, &converted, &result, order);
  return result;
}
template <class Ty, class Value>
CUDALINT_DEVICE bool __nv_atomic_compare_exchange(Ty *address, Value *expected, Value *value, bool, int success,
                                                  int failure, int = 0) {
  return __atomic_compare_exchange(address, expected, value, false, success, failure);
}
template <class Ty, class Expected, class Value>
CUDALINT_DEVICE bool __nv_atomic_compare_exchange_n(Ty *address, Expected *expected, Value value, bool, int success,
                                                    int failure, int = 0) {
  Expected converted = value;
  return __atomic_compare_exchange(address, expected, &converted, false, success, failure);
}

CUDALINT_DEVICE void __nv_atomic_thread_fence(int order, int scope = __NV_THREAD_SCOPE_SYSTEM) {
  if (order != __NV_ATOMIC_RELAXED && scope != __NV_THREAD_SCOPE_THREAD)
    __threadfence();
}
