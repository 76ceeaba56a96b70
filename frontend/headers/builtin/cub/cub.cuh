// A compact CUB: the collectives that kernels use, and the names of the device-wide algorithms.
#pragma once

#include "cudalint_load_store.h"
#include "cudalint_reduce_scan.h"

namespace cub {

struct DeviceReduce {
  static __cudalint::Call<cudaError_t> Reduce, Sum, Min, Max, ArgMin, ArgMax, ReduceByKey;
};
typedef DeviceReduce DeviceSegmentedReduce;
struct DeviceScan {
  static __cudalint::Call<cudaError_t> InclusiveSum, ExclusiveSum, InclusiveScan, ExclusiveScan;
};
struct DeviceRadixSort {
  static __cudalint::Call<cudaError_t> SortKeys, SortPairs, SortKeysDescending, SortPairsDescending;
};
typedef DeviceRadixSort DeviceSegmentedRadixSort;
typedef DeviceRadixSort DeviceSegmentedSort;
struct DeviceSelect {
  static __cudalint::Call<cudaError_t> Flagged, If, Unique;
};
typedef DeviceSelect DevicePartition;

} // namespace cub
