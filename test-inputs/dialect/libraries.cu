// Matrix fragments, asynchronous copies and CUB's block collectives.
#include <cub/cub.cuh>
#include <cuda_pipeline.h>
#include <mma.h>

using namespace nvcuda;

__global__ void product(float *out, const half *a, const half *b) {
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> right;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
  static_assert(sizeof left == 32 && sizeof sum == 32, "");
  wmma::fill_fragment(sum, 0.f);
  wmma::load_matrix_sync(left, a, 16);
  wmma::load_matrix_sync(right, b, 16);
  wmma::mma_sync(sum, left, right, sum);
  out[threadIdx.x] = sum.x[0];
}

__global__ void reverse(float *out, const float *in) {
  __shared__ float staged[64];
  __pipeline_memcpy_async(staged + threadIdx.x, in + threadIdx.x, sizeof(float));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  out[threadIdx.x] = staged[63 - threadIdx.x] + staged[threadIdx.x];
}

__global__ void total(int *out, const int *in) {
  using Reduce = cub::BlockReduce<int, 64>;
  __shared__ Reduce::TempStorage storage;
  int items[2];
  cub::BlockLoad<int, 64, 2>().Load(in, items);
  int sum = Reduce(storage).Sum(items);
  if (threadIdx.x == 0)
    *out = sum;
}

__global__ void largest(int *out, const int *in) {
  using Reduce = cub::BlockReduce<int, 64>;
  __shared__ Reduce::TempStorage storage;
  int most = Reduce(storage).Reduce(in[threadIdx.x], cub::Max());
  if (threadIdx.x == 0)
    *out = most;
}

void run(float *floats, half *halves, int *ints) {
  product<<<1, 32>>>(floats, halves, halves + 256);
  reverse<<<1, 64>>>(floats, floats + 64);
  total<<<1, 64>>>(ints, ints + 64);
  largest<<<1, 64>>>(ints, ints + 64);
}
