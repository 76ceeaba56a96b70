// Faults that a plain run under compute-sanitizer does not pin on their lines.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

__global__ void one_behind_another(const float *in, float *out) {
  __shared__ float s[64];
  __shared__ float t[64];
  s[threadIdx.x * 4096] = in[threadIdx.x];
  t[threadIdx.x * 4096] = in[threadIdx.x + 64];
  __syncthreads();
  out[threadIdx.x] = s[0] + t[0];
}

__global__ void read_in_a_library(const float *in, float *out) {
  __shared__ float s[64];
  s[threadIdx.x] = in[threadIdx.x];
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  out[threadIdx.x] = cg::reduce(warp, s[63 - threadIdx.x], cg::plus<float>());
}

__global__ void usually_in_order(float *data) {
  const int i = blockIdx.x * 64 + threadIdx.x;
  data[i + 128] = data[i] + 1;
  if (i == 127)
    data[0] = 0;
}

__global__ void behind_a_table(float **rows) {
  __shared__ float s[64];
  s[threadIdx.x] = rows[blockIdx.x][threadIdx.x];
  rows[blockIdx.x][threadIdx.x] = s[63 - threadIdx.x];
}

__global__ void overwritten_later(float *data) {
  if (blockIdx.x == 0)
    data[0] = 1;
  if (blockIdx.x == 1) {
    data[1] = data[0];
    data[1] = 2;
  }
}

__global__ void behind_a_lock(int *locks, float *out) {
  __shared__ float s[64];
  if (threadIdx.x == 0)
    while (atomicCAS(locks + blockIdx.x, 0, 1)) {
    }
  __syncthreads();
  s[threadIdx.x] = out[threadIdx.x];
  out[threadIdx.x] = s[63 - threadIdx.x];
}

void launch(float *in, float *out, int *locks) {
  float **rows;
  cudaMalloc(&rows, 4 * sizeof(float *));
  one_behind_another<<<1, 64>>>(in, out);
  read_in_a_library<<<1, 64>>>(in, out);
  usually_in_order<<<2, 64>>>(out);
  behind_a_table<<<4, 64>>>(rows);
  overwritten_later<<<2, 1>>>(out);
  behind_a_lock<<<1, 64>>>(locks, out);
}
