// Synchronisation among some of a block's threads: masks, tiles, and barriers that are reached along several branches.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

// cudalint: block(32)
__global__ void halvesKeepApart(const int *in, int *out) {
  __shared__ int s[32];
  const unsigned t = threadIdx.x;
  s[t] = in[t];
  __syncwarp(0xffffu << (t & 16));
  out[t] = s[t ^ 15];
}

// cudalint: block(32)
__global__ void halvesExchange(const int *in, int *out) {
  __shared__ int s[32];
  const unsigned t = threadIdx.x;
  s[t] = in[t];
  __syncwarp(0xffffu << (t & 16));
  out[t] = s[t ^ 16]; // expect: shared-race
}

// Lane 0 meets lane 1, which then meets lane 2.
// cudalint: block(32)
__global__ void orderPassesOn(const int *in, int *out) {
  __shared__ int s;
  const unsigned t = threadIdx.x;
  if (t == 0)
    s = in[0];
  if (t < 2)
    __syncwarp(3);
  if (t == 1 || t == 2)
    __syncwarp(6);
  if (t == 2)
    out[0] = s;
}

// cudalint: block(32)
__global__ void warpMeetsFromTwoBranches(const int *in, int *out) {
  __shared__ int s[16];
  const unsigned t = threadIdx.x;
  if (t < 16) {
    __syncwarp();
    out[t] = s[t];
  } else {
    s[t - 16] = in[t];
    __syncwarp();
  }
}

// cudalint: block(128)
__global__ void tileReadsAnotherTile(const int *in, int *out) {
  __shared__ int s[128];
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  s[threadIdx.x] = in[threadIdx.x];
  tile.sync();
  out[threadIdx.x] = s[threadIdx.x ^ 64]; // expect: shared-race
}

// cudalint: block(256)
__global__ void oneTileWorks(const int *in, int *out) {
  __shared__ int s[128];
  const auto tile = cg::tiled_partition<128>(cg::this_thread_block());
  if (tile.meta_group_rank() == 1) {
    s[tile.thread_rank()] = in[threadIdx.x];
    cg::sync(tile);
    out[threadIdx.x] = s[127 - tile.thread_rank()];
  }
}

// cudalint: block(128)
__global__ void tileReduces(const int *in, int *out) {
  __shared__ int s[128];
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  s[threadIdx.x] = in[threadIdx.x];
  const int sum = cg::reduce(tile, in[threadIdx.x], cg::plus<int>());
  out[threadIdx.x] = sum + s[threadIdx.x ^ 63];
}

// cudalint: block(64)
__global__ void barrierAmongOtherStatements(const int *in, int *out) {
  __shared__ int s[64];
  s[threadIdx.x] = in[threadIdx.x];
  asm volatile("{ .reg .pred p; /* ; */ setp.eq.u32 p, %0, 64; @!p bra skip; bar.sync 0; skip: }" ::"r"(blockDim.x));
  out[threadIdx.x] = s[63 - threadIdx.x];
}

// cudalint: block(64)
__global__ void barrierBranchedOver(const int *in, int *out) {
  __shared__ int s[64];
  s[threadIdx.x] = in[threadIdx.x];
  asm volatile("{ .reg .pred p; setp.eq.u32 p, %0, 64; @p bra skip; bar.sync 0; skip: }" ::"r"(blockDim.x));
  out[threadIdx.x] = s[63 - threadIdx.x]; // expect: shared-race
}

// cudalint: block(64)
__global__ void raceThroughPointerTable(const int *in, int *out) {
  __shared__ int even[64], odd[64];
  int *buffers[2] = {even, odd};
  even[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  for (int pass = 0; pass < 2; ++pass)
    buffers[(pass + 1) % 2][threadIdx.x] = buffers[pass % 2][63 - threadIdx.x]; // expect: shared-race
  __syncthreads();
  out[threadIdx.x] = even[threadIdx.x];
}

// 'count' is not known, and may be at most 8.
// cudalint: block(64)
__global__ void countKeepsPartsApart(const int *in, int *out, int count) {
  __shared__ int s[128];
  for (int i = threadIdx.x; i < count; i += 64) {
    s[i] = in[i];
    s[8 + i] = -in[i];
  }
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x % 16];
}

// cudalint: block(64)
__global__ void racesWhateverTheCount(const int *in, int *out, int count) {
  __shared__ int s[128];
  for (int i = threadIdx.x; i < count; i += 64)
    s[i] = in[i];
  out[threadIdx.x] = s[0]; // expect: shared-race
}
