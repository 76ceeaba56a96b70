// Cooperative groups: tiles, their collectives, and a cooperative launch.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

__global__ void tiles(float *out, const float *in) {
  cg::thread_block block = cg::this_thread_block();
  cg::thread_block_tile<16> tile = cg::tiled_partition<16>(block);
  float value = in[block.thread_rank()];
  value = cg::reduce(tile, value, cg::plus<float>()) + cg::inclusive_scan(tile, value) + tile.shfl(value, 3);
  tile.sync();
  out[tile.meta_group_rank() * tile.size() + tile.thread_rank()] = value;
}

void run(float *out, const float *in) {
  void *arguments[] = {&out, &in};
  cudaLaunchCooperativeKernel((void *)tiles, dim3(1), dim3(64), arguments);
  tiles<<<1, 64>>>(out, in);
}
