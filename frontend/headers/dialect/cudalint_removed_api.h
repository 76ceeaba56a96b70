// Warp intrinsics and runtime calls that old programs use and that recent toolkits have removed.
#pragma once

// Forwarding to the _sync forms leaves the simulator one kind of shuffle and one kind of vote.
#define CUDALINT_OLD_SHUFFLE(name, Lane)                                                                               \
  template <class Ty>                                                                                                  \
  CUDALINT_DEVICE auto name(Ty value, Lane lane, int width = 32) -> decltype(name##_sync(0u, value, lane, width)) {    \
    return name##_sync(~0u, value, lane, width);                                                                       \
  }
CUDALINT_OLD_SHUFFLE(__shfl, int)
CUDALINT_OLD_SHUFFLE(__shfl_up, unsigned)
CUDALINT_OLD_SHUFFLE(__shfl_down, unsigned)
CUDALINT_OLD_SHUFFLE(__shfl_xor, int)

CUDALINT_DEVICE int __all(int predicate) { return __all_sync(__activemask(), predicate); }
CUDALINT_DEVICE int __any(int predicate) { return __any_sync(__activemask(), predicate); }
CUDALINT_DEVICE unsigned __ballot(int predicate) { return __ballot_sync(__activemask(), predicate); }

// Templates, so that a toolkit which still declares one of these takes precedence.
CUDALINT_ANY_ARGUMENTS(cudaError_t, cudaThreadSynchronize)
CUDALINT_ANY_ARGUMENTS(cudaError_t, cudaThreadExit)
CUDALINT_ANY_ARGUMENTS(cudaError_t, cudaThreadGetLimit)
CUDALINT_ANY_ARGUMENTS(cudaError_t, cudaThreadSetLimit)
CUDALINT_ANY_ARGUMENTS(cudaError_t, cudaThreadGetCacheConfig)
CUDALINT_ANY_ARGUMENTS(cudaError_t, cudaThreadSetCacheConfig)
// Kernels could once wait for the grids they launched.
template <int = 0> __device__ cudaError_t cudaDeviceSynchronize();
