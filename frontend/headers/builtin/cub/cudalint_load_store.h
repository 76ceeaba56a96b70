// CUB's block loads and stores, with their real global accesses, and its exchanges and sorts.
#pragma once

#include "cudalint_utilities.h"

namespace cub {

enum BlockLoadAlgorithm {
  BLOCK_LOAD_DIRECT,
  BLOCK_LOAD_STRIPED,
  BLOCK_LOAD_VECTORIZE,
  BLOCK_LOAD_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};
enum BlockStoreAlgorithm {
  BLOCK_STORE_DIRECT,
  BLOCK_STORE_STRIPED,
  BLOCK_STORE_VECTORIZE,
  BLOCK_STORE_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};

// The two enumerations list the same algorithms in the same order.
template <class Ty, int Threads, int Items, int Algorithm>
struct __transfer
    : __collective<Ty, Algorithm >= BLOCK_LOAD_TRANSPOSE ? Threads * Items : 1, Algorithm == BLOCK_LOAD_TRANSPOSE> {
  using __transfer::__collective::__collective;

  template <class Iterator> __device__ void Load(Iterator from, Ty (&items)[Items], int valid = Threads * Items) {
    for (int i = 0; i < Items; ++i)
      if (__place(i) < valid)
        items[i] = from[__place(i)];
    if (Algorithm >= BLOCK_LOAD_TRANSPOSE)
      this->__exchange(items, items);
  }
  template <class Iterator, class Filler>
  __device__ void Load(Iterator from, Ty (&items)[Items], int valid, Filler filler) {
    for (Ty &item : items)
      item = filler;
    Load(from, items, valid);
  }
  template <class Iterator> __device__ void Store(Iterator to, Ty (&items)[Items], int valid = Threads * Items) {
    if (Algorithm >= BLOCK_LOAD_TRANSPOSE)
      this->__exchange(items, items);
    for (int i = 0; i < Items; ++i)
      if (__place(i) < valid)
        to[__place(i)] = items[i];
  }

private:
  static __device__ int __place(int item) {
    int thread = __cudalint::threadRank();
    if (Algorithm >= BLOCK_LOAD_WARP_TRANSPOSE)
      return (thread / 32 * Items + item) * 32 + thread % 32;
    return Algorithm == BLOCK_LOAD_STRIPED || Algorithm == BLOCK_LOAD_TRANSPOSE ? item * Threads + thread
                                                                                : thread * Items + item;
  }
};

#define CUDALINT_CUB_TRANSFER(name, direct)                                                                            \
  template <class Ty, int DimX, int Items, name##Algorithm Algorithm = direct, int DimY = 1, int DimZ = 1, int = 0>    \
  struct name : __transfer<Ty, DimX * DimY * DimZ, Items, Algorithm> {                                                 \
    using name::__transfer::__transfer;                                                                                \
  };
CUDALINT_CUB_TRANSFER(BlockLoad, BLOCK_LOAD_DIRECT)
CUDALINT_CUB_TRANSFER(BlockStore, BLOCK_STORE_DIRECT)

#define CUDALINT_CUB_EXCHANGE(name)                                                                                    \
  __device__ void name(Ty(&items)[Items]) { this->__exchange(items, items); }                                          \
  __device__ void name(const Ty(&from)[Items], Ty(&to)[Items]) { this->__exchange(from, to); }

template <class Ty, int DimX, int Items, bool = false, int DimY = 1, int DimZ = 1, int = 0>
struct BlockExchange : __collective<Ty, DimX * DimY * DimZ * Items, true> {
  using BlockExchange::__collective::__collective;
  CUDALINT_CUB_EXCHANGE(StripedToBlocked)
  CUDALINT_CUB_EXCHANGE(BlockedToStriped)
  CUDALINT_CUB_EXCHANGE(WarpStripedToBlocked)
  CUDALINT_CUB_EXCHANGE(BlockedToWarpStriped)
};

#define CUDALINT_CUB_SORT(name)                                                                                        \
  __device__ void name(Key(&keys)[Items], int = 0, int = 0) { this->__exchange(keys, keys); }                          \
  __device__ void name(Key(&keys)[Items], Value(&values)[Items], int = 0, int = 0) {                                   \
    name(keys), this->__exchange(values, values);                                                                      \
  }

template <class Key, int Threads, int Items, class Value = NullType, int RadixBits = 4>
struct BlockRadixSort : __collective<Key, Threads * Items, true> {
  using BlockRadixSort::__collective::__collective;
  CUDALINT_CUB_SORT(Sort)
  CUDALINT_CUB_SORT(SortDescending)
  CUDALINT_CUB_SORT(SortBlockedToStriped)
  CUDALINT_CUB_SORT(SortDescendingBlockedToStriped)
};

} // namespace cub
