// A tile's rank among its siblings is known, with the toolkit's cooperative groups as with the built-in ones.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

template <int kSlots> __device__ void perWarp(float *data) {
  __shared__ float sums[kSlots];
  const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(cg::this_thread_block());
  if (warp.thread_rank() == 0)
    sums[warp.meta_group_rank()] = data[threadIdx.x]; // expect: shared-out-of-bounds
  __syncthreads();
  data[threadIdx.x] = sums[threadIdx.x % 4];
}

__global__ void tooFew(float *data) { perWarp<4>(data); }
__global__ void enough(float *data) { perWarp<8>(data); }

void launch(float *data) {
  tooFew<<<1, 256>>>(data);
  enough<<<1, 256>>>(data);
}
