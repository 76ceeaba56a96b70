// The atomic functions, as LLVM atomic instructions; the simulator runs one block, so all scopes are alike.
#pragma once

#define CUDALINT_ATOMIC(name, Ty, builtin)                                                                             \
  CUDALINT_DEVICE Ty name(Ty *address, Ty value) { return builtin(address, value, __ATOMIC_RELAXED); }
#define CUDALINT_ATOMIC_CAS(scope, Ty)                                                                                 \
  CUDALINT_DEVICE Ty atomicCAS##scope(Ty *address, Ty expected, Ty value) {                                            \
    return __sync_val_compare_and_swap(address, expected, value);                                                      \
  }
#define CUDALINT_ATOMIC_ORDER_AND_BITS(scope, Ty)                                                                      \
  CUDALINT_ATOMIC(atomicMin##scope, Ty, __atomic_fetch_min)                                                            \
  CUDALINT_ATOMIC(atomicMax##scope, Ty, __atomic_fetch_max)                                                            \
  CUDALINT_ATOMIC(atomicAnd##scope, Ty, __atomic_fetch_and)                                                            \
  CUDALINT_ATOMIC(atomicOr##scope, Ty, __atomic_fetch_or)                                                              \
  CUDALINT_ATOMIC(atomicXor##scope, Ty, __atomic_fetch_xor)
#define CUDALINT_ATOMIC_INTEGER(scope, Ty)                                                                             \
  CUDALINT_ATOMIC_ORDER_AND_BITS(scope, Ty)                                                                            \
  CUDALINT_ATOMIC(atomicAdd##scope, Ty, __atomic_fetch_add)                                                            \
  CUDALINT_ATOMIC(atomicExch##scope, Ty, __atomic_exchange_n)                                                          \
  CUDALINT_ATOMIC_CAS(scope, Ty)

#define CUDALINT_ATOMICS(scope)                                                                                        \
  CUDALINT_ATOMIC_INTEGER(scope, int)                                                                                  \
  CUDALINT_ATOMIC_INTEGER(scope, unsigned)                                                                             \
  CUDALINT_ATOMIC_INTEGER(scope, unsigned long long)                                                                   \
  CUDALINT_ATOMIC_ORDER_AND_BITS(scope, long long)                                                                     \
  CUDALINT_ATOMIC(atomicSub##scope, int, __atomic_fetch_sub)                                                           \
  CUDALINT_ATOMIC(atomicSub##scope, unsigned, __atomic_fetch_sub)                                                      \
  CUDALINT_ATOMIC(atomicAdd##scope, float, __atomic_fetch_add)                                                         \
  CUDALINT_DEVICE float atomicExch##scope(float *address, float value) { return __fAtomicExch(address, value); }       \
  CUDALINT_DEVICE unsigned atomicInc##scope(unsigned *address, unsigned top) { return __uAtomicInc(address, top); }    \
  CUDALINT_DEVICE unsigned atomicDec##scope(unsigned *address, unsigned top) { return __uAtomicDec(address, top); }

CUDALINT_ATOMICS()
CUDALINT_ATOMICS(_block)
CUDALINT_ATOMICS(_system)

// Programs define these themselves for older architectures.
#if __CUDA_ARCH__ >= 600
CUDALINT_ATOMIC(atomicAdd, double, __atomic_fetch_add)
CUDALINT_ATOMIC(atomicAdd_block, double, __atomic_fetch_add)
CUDALINT_ATOMIC(atomicAdd_system, double, __atomic_fetch_add)
#endif
#if __CUDA_ARCH__ >= 700
CUDALINT_ATOMIC_CAS(, unsigned short)
#endif
