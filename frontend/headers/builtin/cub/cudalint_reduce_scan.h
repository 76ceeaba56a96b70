// CUB's block and warp reductions and scans, whose results are unknown values.
#pragma once

#include "cudalint_utilities.h"

namespace cub {

enum BlockReduceAlgorithm { BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS };
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

template <class Ty, int Count, bool WholeBlock> struct __reduction : __collective<Ty, Count, WholeBlock> {
  using __collective<Ty, Count, WholeBlock>::__collective;
  template <class Operator> __device__ Ty Reduce(Ty value, Operator op, int = 0) {
    return op(value, this->__exchange(value));
  }
  template <int Items, class Operator> __device__ Ty Reduce(Ty (&values)[Items], Operator op) {
    Ty total = values[0];
    for (int i = 1; i < Items; ++i)
      total = op(total, values[i]);
    return Reduce(total, op);
  }
  __device__ Ty Sum(Ty value, int = 0) { return this->__exchange(value); }
  template <int Items> __device__ Ty Sum(Ty (&values)[Items]) { return Reduce(values, cub::Sum()); }
  template <class Flag> __device__ Ty HeadSegmentedSum(Ty value, Flag) { return Sum(value); }
  template <class Flag> __device__ Ty TailSegmentedSum(Ty value, Flag) { return Sum(value); }
  template <class Flag, class Operator> __device__ Ty HeadSegmentedReduce(Ty value, Flag, Operator op) {
    return Reduce(value, op);
  }
  template <class Flag, class Operator> __device__ Ty TailSegmentedReduce(Ty value, Flag, Operator op) {
    return Reduce(value, op);
  }
};

#define CUDALINT_CUB_SCAN(name)                                                                                        \
  template <class... Rest> __device__ void name(Ty value, Ty &result, Rest &&...rest) {                                \
    result = this->__exchange(value);                                                                                  \
    int each[] = {0, (__use(result, rest, 0), 0)...};                                                                  \
  }                                                                                                                    \
  template <int Items, class... Rest> __device__ void name(Ty(&values)[Items], Ty(&results)[Items], Rest &&...rest) {  \
    this->__exchange(values, results);                                                                                 \
    int each[] = {0, (__use(results[0], rest, 0), 0)...};                                                              \
  }

template <class Ty, int Count, bool WholeBlock> struct __scan : __collective<Ty, Count, WholeBlock> {
  using __collective<Ty, Count, WholeBlock>::__collective;
  CUDALINT_CUB_SCAN(InclusiveSum)
  CUDALINT_CUB_SCAN(ExclusiveSum)
  CUDALINT_CUB_SCAN(InclusiveScan)
  CUDALINT_CUB_SCAN(ExclusiveScan)
  CUDALINT_CUB_SCAN(Scan)
  __device__ Ty Broadcast(Ty value, unsigned lane) { return ShuffleIndex<32>(value, lane, ~0u); }

private:
  // A further argument is a variable that may receive the total, a prefix callback, or something only read.
  __device__ void __use(Ty &result, Ty &total, int) {
    total = __cudalint::exchange(this->__storage, __cudalint::unknownFrom<Ty>(__cudalint::hashOf(result, total)));
  }
  template <class Callback> __device__ auto __use(Ty &result, Callback &prefix, int) -> decltype((void)prefix(result)) {
    if (__cudalint::threadRank() < 32)
      result = prefix(result);
    result = this->__exchange(result);
  }
  template <class Other> __device__ void __use(Ty &, const Other &, long) {}
};

#define CUDALINT_CUB_COLLECTIVE(name, base, ...)                                                                       \
  struct name : base<Ty, __VA_ARGS__> {                                                                                \
    using base<Ty, __VA_ARGS__>::base;                                                                                 \
  }

template <class Ty, int DimX, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int DimY = 1, int DimZ = 1, int = 0>
CUDALINT_CUB_COLLECTIVE(BlockReduce, __reduction, (DimX * DimY * DimZ + 31) / 32 + 1, true);
template <class Ty, int DimX, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int DimY = 1, int DimZ = 1, int = 0>
CUDALINT_CUB_COLLECTIVE(BlockScan, __scan, (DimX * DimY * DimZ + 31) / 32 + 1, true);
template <class Ty, int Lanes = 32, int = 0> CUDALINT_CUB_COLLECTIVE(WarpReduce, __reduction, 1, false);
template <class Ty, int Lanes = 32, int = 0> CUDALINT_CUB_COLLECTIVE(WarpScan, __scan, 1, false);

} // namespace cub
