// The barrier of cooperative groups is not aligned: threads may meet at it from different branches.
#include <cooperative_groups.h>

// cudalint: block(96)
__global__ void threeBranchesMeet(int *out) {
  const auto block = cooperative_groups::this_thread_block();
  if (threadIdx.x < 32) {
    out[0] = 1;
    block.sync();
  } else if (threadIdx.x < 64) {
    block.sync();
    out[1] = out[0];
  } else {
    block.sync();
  }
  out[2 + threadIdx.x] = 1;
}

// cudalint: block(64)
__global__ void oneBranchHasMore(int *out) {
  const auto block = cooperative_groups::this_thread_block();
  if (threadIdx.x < 32)
    block.sync(); // expect: divergent-barrier
  block.sync();
  out[threadIdx.x] = 1;
}

// cudalint: block(64)
__global__ void oneBranchReturnsEarly(int *out) {
  const auto block = cooperative_groups::this_thread_block();
  if (threadIdx.x < 32) {
    block.sync();
    out[threadIdx.x] = out[32];
    block.sync();
  } else {
    out[32] = 1;
    block.sync();
  }
}
