// CUB's operators, small types and warp helpers.
#pragma once

#include "cudalint_cub_operators.h"

#include <cuda/std/functional>
#include <cuda/std/limits>
#include <cuda/std/type_traits>

#define CUB_VERSION 200802
#define CUB_PTX_ARCH __CUDA_ARCH__
#define CUB_PTX_WARP_THREADS 32
#define CUB_PTX_LOG_WARP_THREADS 5
#define CUB_WARP_THREADS(arch) 32
#define CUB_LOG_WARP_THREADS(arch) 5
#define CUB_MIN(a, b) ((b) < (a) ? (b) : (a))
#define CUB_MAX(a, b) ((b) > (a) ? (b) : (a))
#define CubDebugExit(call) (call)

namespace cub {

struct NullType {};
template <int Value> struct Int2Type {
  enum { VALUE = Value };
};
template <int Value> struct PowerOfTwo {
  enum { VALUE = (Value & (Value - 1)) == 0 };
};
template <int Value> struct Log2 {
  enum { VALUE = Value > 1 ? 32 - __builtin_clz(Value - 1) : 0 };
};

template <class Ty> struct Uninitialized {
  alignas(Ty) char storage[sizeof(Ty)];
  __host__ __device__ Ty &Alias() { return reinterpret_cast<Ty &>(*this); }
};

template <class KeyType, class ValueType> struct KeyValuePair {
  typedef KeyType Key;
  typedef ValueType Value;
  Key key;
  Value value;
  KeyValuePair() = default;
  __host__ __device__ KeyValuePair(const Key &first, const Value &second) : key(first), value(second) {}
};

CUDALINT_CUB_OPERATOR(ArgMin, b.value < a.value ? b : a)
CUDALINT_CUB_OPERATOR(ArgMax, a.value < b.value ? b : a)

CUDALINT_DEVICE void CTA_SYNC() { __syncthreads(); }
CUDALINT_DEVICE void WARP_SYNC(unsigned mask) { __syncwarp(mask); }
CUDALINT_DEVICE unsigned LaneId() { return __cudalint::lane(); }
CUDALINT_DEVICE unsigned WarpId() { return __cudalint::threadRank() / 32; }
CUDALINT_DEVICE int RowMajorTid(int, int, int) { return __cudalint::threadRank(); }
template <int Lanes, int = 0> CUDALINT_DEVICE unsigned WarpMask(unsigned warp) {
  return PowerOfTwo<Lanes>::VALUE ? ~0u >> (32 - Lanes) << warp * Lanes % 32 : ~0u >> (32 - Lanes);
}

template <int Lanes, class Ty> CUDALINT_DEVICE Ty ShuffleIndex(Ty value, int lane, unsigned mask) {
  return __cudalint::mapWords(value, [=](unsigned word) { return __shfl_sync(mask, word, lane, Lanes); });
}
template <int Lanes, class Ty> CUDALINT_DEVICE Ty ShuffleUp(Ty value, unsigned delta, int, unsigned mask) {
  return __cudalint::mapWords(value, [=](unsigned word) { return __shfl_up_sync(mask, word, delta, Lanes); });
}
template <int Lanes, class Ty> CUDALINT_DEVICE Ty ShuffleDown(Ty value, unsigned delta, int, unsigned mask) {
  return __cudalint::mapWords(value, [=](unsigned word) { return __shfl_down_sync(mask, word, delta, Lanes); });
}

template <class Ty, int Threads, int = 0> struct BlockRakingLayout {
  enum {
    SHARED_ELEMENTS = Threads,
    MAX_RAKING_THREADS = CUB_MIN(Threads, 32),
    SEGMENT_LENGTH = (Threads + MAX_RAKING_THREADS - 1) / MAX_RAKING_THREADS,
    RAKING_THREADS = (Threads + SEGMENT_LENGTH - 1) / SEGMENT_LENGTH,
    USE_SEGMENT_PADDING = SEGMENT_LENGTH % 2 == 0 && SEGMENT_LENGTH > 2,
    GRID_ELEMENTS = RAKING_THREADS * (SEGMENT_LENGTH + USE_SEGMENT_PADDING),
    UNGUARDED = Threads % RAKING_THREADS == 0
  };
  struct alignas(16) TempStorage : Uninitialized<Ty[GRID_ELEMENTS]> {};
  static __device__ Ty *PlacementPtr(TempStorage &storage, unsigned thread) {
    return storage.Alias() + thread + (USE_SEGMENT_PADDING ? thread / SEGMENT_LENGTH : 0);
  }
  static __device__ Ty *RakingPtr(TempStorage &storage, unsigned thread) {
    return storage.Alias() + thread * (SEGMENT_LENGTH + USE_SEGMENT_PADDING);
  }
};

// The base of every collective: its storage, which only an opaque function reads and writes.
template <class Element, int Count, bool WholeBlock> class __collective {
public:
  struct TempStorage : Uninitialized<Element[Count]> {};
  __device__ __collective() : __storage(nullptr) {}
  __device__ __collective(TempStorage &storage) : __storage(&storage) {}

protected:
  template <class Ty> __device__ Ty __exchange(Ty value) const {
    value = __cudalint::exchange(__storage, value);
    if (WholeBlock)
      __syncthreads();
    return value;
  }
  template <class Ty, int Items> __device__ void __exchange(const Ty (&from)[Items], Ty (&to)[Items]) const {
    for (int i = 0; i < Items; ++i)
      to[i] = __cudalint::exchange(__storage, from[i]);
    if (WholeBlock)
      __syncthreads();
  }
  TempStorage *__storage;
};

} // namespace cub
