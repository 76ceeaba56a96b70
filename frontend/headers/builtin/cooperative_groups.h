// Cooperative groups, with real ranks, shuffles and block and warp barriers.
#pragma once

#define _COOPERATIVE_GROUPS_H_
#define _CG_HAS_GRID_GROUP

// A barrier among the threads of several blocks.
CUDALINT_OPAQUE void __cudalint_group_sync();
// The simulator knows this as a barrier among the threads of each tile of several warps.
extern "C" __device__ void __cudalint_tile_sync(unsigned warps);

namespace cooperative_groups {

class thread_group {
public:
  enum __kind { __lanes, __warps, __block, __beyond_block };

  __device__ thread_group(__kind kind, unsigned long long size, unsigned long long rank, unsigned mask = ~0u)
      : __size(size), __rank(rank), __mask(mask), __scope(kind) {}
  __device__ unsigned long long size() const { return __size; }
  __device__ unsigned long long num_threads() const { return __size; }
  __device__ unsigned long long thread_rank() const { return __rank; }
  __device__ void sync() const {
    if (__scope == __block)
      __nvvm_barrier_sync(0);
    else if (__scope == __lanes)
      __syncwarp(__mask);
    else if (__scope == __warps)
      __cudalint_tile_sync(__size / 32);
    else
      __cudalint_group_sync();
  }

  unsigned long long __size, __rank;
  unsigned __mask;
  __kind __scope;
};

// The barrier in two halves: arriving does nothing, and waiting is the whole barrier.
#define CUDALINT_SPLIT_BARRIER                                                                                         \
  struct arrival_token {};                                                                                             \
  static __device__ arrival_token barrier_arrive() { return {}; }                                                      \
  static __device__ void barrier_wait(arrival_token = {}) { sync(); }

class thread_block : public thread_group {
public:
  __device__ thread_block() : thread_group(__block, size(), thread_rank()) {}
  // As in the toolkit, threads may meet at it from different branches.
  static __device__ void sync() { __nvvm_barrier_sync(0); }
  static __device__ unsigned size() { return __cudalint::blockSize(); }
  static __device__ unsigned num_threads() { return size(); }
  static __device__ unsigned thread_rank() { return __cudalint::threadRank(); }
  static __device__ dim3 group_index() { return blockIdx; }
  static __device__ dim3 thread_index() { return threadIdx; }
  static __device__ dim3 group_dim() { return blockDim; }
  static __device__ dim3 dim_threads() { return blockDim; }
  CUDALINT_SPLIT_BARRIER
};

class grid_group : public thread_group {
public:
  __device__ grid_group() : thread_group(__beyond_block, size(), thread_rank()) {}
  static __device__ bool is_valid() { return true; }
  // The block's own barrier is part of the grid's, and is the part that orders shared memory.
  static __device__ void sync() {
    thread_block::sync();
    __cudalint_group_sync();
  }
  static __device__ unsigned long long num_blocks() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
  static __device__ unsigned long long block_rank() {
    return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static __device__ unsigned long long size() { return num_blocks() * thread_block::size(); }
  static __device__ unsigned long long num_threads() { return size(); }
  static __device__ unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  static __device__ dim3 group_dim() { return gridDim; }
  static __device__ dim3 dim_blocks() { return gridDim; }
  static __device__ dim3 block_index() { return blockIdx; }
  CUDALINT_SPLIT_BARRIER
};

#if __CUDA_ARCH__ >= 900
#define _CG_HAS_CLUSTER_GROUP
class cluster_group : public thread_group {
public:
  __device__ cluster_group() : thread_group(__beyond_block, size(), thread_rank()) {}
  struct arrival_token {};
  static __device__ arrival_token barrier_arrive() { return __cluster_barrier_arrive(), arrival_token(); }
  static __device__ void barrier_wait(arrival_token = {}) { __cluster_barrier_wait(); }
  static __device__ void sync() { barrier_wait(barrier_arrive()); }
  static __device__ unsigned num_blocks() { return __clusterSizeInBlocks(); }
  static __device__ unsigned block_rank() { return __clusterRelativeBlockRank(); }
  static __device__ unsigned size() { return num_blocks() * thread_block::size(); }
  static __device__ unsigned num_threads() { return size(); }
  static __device__ unsigned thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
  static __device__ dim3 dim_blocks() { return __clusterDim(); }
  static __device__ dim3 block_index() { return __clusterRelativeBlockIdx(); }
  static __device__ unsigned query_shared_rank(const void *address) { return __cluster_query_shared_rank(address); }
  template <class Ty> static __device__ Ty *map_shared_rank(Ty *address, int rank) {
    return (Ty *)__cluster_map_shared_rank(address, rank);
  }
};
CUDALINT_DEVICE cluster_group this_cluster() { return {}; }
#endif

// What tiles and coalesced groups share: their place in the parent group, and votes.
class __partition : public thread_group {
public:
  __device__ __partition(const thread_group &group, unsigned count, unsigned index)
      : thread_group(group), __count(count), __index(index) {}
  __device__ unsigned size() const { return __size; }
  __device__ unsigned num_threads() const { return __size; }
  __device__ unsigned thread_rank() const { return __rank; }
  __device__ unsigned meta_group_size() const { return __count; }
  __device__ unsigned meta_group_rank() const { return __index; }
  __device__ int any(int predicate) const { return __any_sync(__mask, predicate); }
  __device__ int all(int predicate) const { return __all_sync(__mask, predicate); }

  unsigned __count, __index;
};

#define CUDALINT_GROUP_MATCHES                                                                                         \
  __device__ unsigned ballot(int predicate) const { return __by_rank(__ballot_sync(__mask, predicate)); }              \
  template <class Ty> __device__ unsigned match_any(Ty value) const {                                                  \
    return __by_rank(__match_any_sync(__mask, value));                                                                 \
  }                                                                                                                    \
  template <class Ty> __device__ unsigned match_all(Ty value, int &allSame) const {                                    \
    return __by_rank(__match_all_sync(__mask, value, &allSame));                                                       \
  }

class coalesced_group : public __partition {
public:
  __device__ explicit coalesced_group(unsigned mask, unsigned count = 1, unsigned index = 0)
      : __partition({__lanes, (unsigned)__builtin_popcount(mask),
                     (unsigned)__builtin_popcount(mask & ((1u << __cudalint::lane()) - 1)), mask},
                    count, index) {}
  __device__ void sync() const { __syncwarp(__mask); }
  template <class Ty> __device__ Ty shfl(Ty value, unsigned rank) const {
    unsigned lane = __fns(__mask, 0, rank + 1);
    return __cudalint::mapWords(value, [&](unsigned word) { return __shfl_sync(__mask, word, lane); });
  }
  template <class Ty> __device__ Ty shfl_up(Ty value, unsigned delta) const {
    return shfl(value, __rank < delta ? __rank : __rank - delta);
  }
  template <class Ty> __device__ Ty shfl_down(Ty value, unsigned delta) const {
    return shfl(value, __rank + delta < __size ? __rank + delta : __rank);
  }
  CUDALINT_GROUP_MATCHES

private:
  __device__ unsigned __by_rank(unsigned lanes) const { return __cudalint_unknown_word(lanes, __mask); }
};

CUDALINT_DEVICE __partition __tile_of(const thread_group &parent, unsigned size) {
  thread_group tile(size > 32 ? thread_group::__warps : thread_group::__lanes, size, __cudalint::threadRank() % size,
                    __cudalint::tileMask(size));
  return {tile, unsigned(parent.size() + size - 1) / size, unsigned(parent.thread_rank()) / size};
}

// Tiles of several warps exchange values through memory that the program does not see.
#define CUDALINT_TILE_SHUFFLE(name)                                                                                    \
  template <class Ty> __device__ Ty name(Ty value, unsigned lane) const {                                              \
    if (Size > 32)                                                                                                     \
      return __cudalint::exchange(nullptr, value);                                                                     \
    return __cudalint::mapWords(value, [&](unsigned word) { return __##name##_sync(__mask, word, lane, Size); });      \
  }

template <unsigned Size, class Parent = void> class thread_block_tile;

template <unsigned Size> class thread_block_tile<Size, void> : public __partition {
public:
  __device__ explicit thread_block_tile(const thread_group &parent) : __partition(__tile_of(parent, Size)) {}
  static __device__ constexpr unsigned size() { return Size; }
  static __device__ constexpr unsigned num_threads() { return Size; }
  static __device__ unsigned thread_rank() { return __cudalint::threadRank() % Size; }
  static __device__ void sync() {
    Size > 32 ? __cudalint_tile_sync(Size / 32) : __syncwarp(__cudalint::tileMask(Size));
  }
  __device__ operator coalesced_group() const { return coalesced_group(__mask, __count, __index); }
  CUDALINT_TILE_SHUFFLE(shfl)
  CUDALINT_TILE_SHUFFLE(shfl_up)
  CUDALINT_TILE_SHUFFLE(shfl_down)
  CUDALINT_TILE_SHUFFLE(shfl_xor)
  CUDALINT_GROUP_MATCHES

private:
  __device__ unsigned __by_rank(unsigned lanes) const { return (lanes & __mask) >> __cudalint::lane() / Size * Size; }
};

template <unsigned Size, class Parent> class thread_block_tile : public thread_block_tile<Size> {
public:
  __device__ explicit thread_block_tile(const thread_group &parent) : thread_block_tile<Size>(parent) {}
};

template <unsigned MaxBlockSize = 1024> struct block_tile_memory {};

CUDALINT_DEVICE thread_block this_thread_block() { return {}; }
template <unsigned MaxBlockSize> CUDALINT_DEVICE thread_block this_thread_block(block_tile_memory<MaxBlockSize> &) {
  return {};
}
CUDALINT_DEVICE grid_group this_grid() { return {}; }
CUDALINT_DEVICE thread_block_tile<1> this_thread() { return thread_block_tile<1>(thread_block()); }
CUDALINT_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <unsigned Size, class Parent>
CUDALINT_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
  return thread_block_tile<Size, Parent>(parent);
}
CUDALINT_DEVICE thread_group tiled_partition(const thread_group &parent, unsigned size) {
  return __tile_of(parent, size);
}
CUDALINT_DEVICE coalesced_group tiled_partition(const coalesced_group &parent, unsigned size) {
  unsigned index = parent.thread_rank() / size;
  return coalesced_group(__cudalint_unknown_word(parent.__mask, index), (parent.size() + size - 1) / size, index);
}
CUDALINT_DEVICE coalesced_group binary_partition(const __partition &parent, bool side) {
  unsigned chosen = __ballot_sync(parent.__mask, side);
  return coalesced_group(side ? chosen : parent.__mask & ~chosen, 2, side);
}
#if __CUDA_ARCH__ >= 700
template <class Label> CUDALINT_DEVICE coalesced_group labeled_partition(const __partition &parent, Label label) {
  unsigned mask = __match_any_sync(parent.__mask, (unsigned long long)label);
  return coalesced_group(mask, __cudalint_unknown_word(mask), __cudalint_unknown_word(mask, 1));
}
#endif

template <class Group> CUDALINT_DEVICE void sync(const Group &group) { group.sync(); }
template <class Group> CUDALINT_DEVICE void synchronize(const Group &group) { group.sync(); }
template <class Group> CUDALINT_DEVICE auto thread_rank(const Group &group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}
template <class Group> CUDALINT_DEVICE auto group_size(const Group &group) -> decltype(group.size()) {
  return group.size();
}

template <class Group, class Function, class... Args>
CUDALINT_DEVICE void invoke_one(const Group &group, Function &&function, Args &&...args) {
  if (group.thread_rank() == 0)
    function(args...);
}
template <class Group, class Function, class... Args>
CUDALINT_DEVICE auto invoke_one_broadcast(const Group &group, Function &&function, Args &&...args)
    -> decltype(function(args...)) {
  decltype(function(args...)) result{};
  if (group.thread_rank() == 0)
    result = function(args...);
  return group.shfl(result, 0);
}

} // namespace cooperative_groups
