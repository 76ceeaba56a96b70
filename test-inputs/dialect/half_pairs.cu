// Pairs of 16-bit floats, assigned from lists and shuffled by a group.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cooperative_groups.h>

namespace cg = cooperative_groups;

template <class Pair, class Single> __global__ void pack(Pair *out, const Single *in) {
  Pair pair;
  pair = {in[threadIdx.x], in[threadIdx.x + 32]};
  out[threadIdx.x] = pair;
}

__global__ void shift(half2 *values) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  values[threadIdx.x] = warp.shfl_down(values[threadIdx.x], 1);
}

void run(half2 *pairs, const half *singles, __nv_bfloat162 *widePairs, const __nv_bfloat16 *wideSingles) {
  pack<<<1, 32>>>(pairs, singles);
  pack<<<1, 32>>>(widePairs, wideSingles);
  shift<<<1, 32>>>(pairs);
}
