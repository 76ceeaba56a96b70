// Kernels that need more than a plain launch, and findings that have no fix.
#include <cooperative_groups.h>

constexpr int kBlocks = 2048, kPasses = 64;

#define COLUMN_SUM(rows)                                                                                               \
  float sum = 0;                                                                                                       \
  _Pragma("unroll 1") for (int pass = 0; pass < kPasses; ++pass) sum += rows[threadIdx.x][(threadIdx.y + pass) % 32]

__global__ void sampled(cudaTextureObject_t image, float *out) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = tex2D<float>(image, threadIdx.x, threadIdx.y);
  __syncthreads();
  COLUMN_SUM(tile);
  out[(blockIdx.x * 32 + threadIdx.y) * 32 + threadIdx.x] = sum;
}

__global__ void together(const float *in, float *out) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  COLUMN_SUM(tile);
  cooperative_groups::this_grid().sync();
  out[(blockIdx.x * 32 + threadIdx.y) * 32 + threadIdx.x] = sum;
}

__global__ void __cluster_dims__(2) clustered(const float *in, float *out) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  COLUMN_SUM(tile);
  out[(blockIdx.x * 32 + threadIdx.y) * 32 + threadIdx.x] = sum;
}

__global__ void half_written(const float *in, float *out) {
  __shared__ float s[64];
  if (threadIdx.x < 32)
    s[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = s[63 - threadIdx.x] + s[0];
}

struct Tile {
  float cells[32][32];
};

__global__ void hidden_column(const float *in, float *out) {
  __shared__ Tile tile;
  tile.cells[threadIdx.y][threadIdx.x] = in[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  COLUMN_SUM(tile.cells);
  out[(blockIdx.x * 32 + threadIdx.y) * 32 + threadIdx.x] = sum;
}

__global__ void odd_fill(const float *in, float *out) {
  __shared__ float s[1024];
  int i = 0;
  while (threadIdx.x == 0 && i < 1024) {
    s[i] = in[i];
    ++i;
  }
  __syncthreads();
  out[blockIdx.x * 256 + threadIdx.x] = s[threadIdx.x] + s[threadIdx.x + 512];
}

__global__ void one_row_each(const float *in, float *out) {
  float sum = 0;
  for (int column = 0; column < 256; ++column)
    sum += in[(blockIdx.x * 128 + threadIdx.x) * 256 + column];
  out[blockIdx.x * 128 + threadIdx.x] = sum;
}

void sample(cudaTextureObject_t image, float *out) { sampled<<<kBlocks, dim3(32, 32)>>>(image, out); }

int main() {
  float *in, *out;
  cudaMalloc(&in, kBlocks * 128 * 256 * sizeof(float));
  cudaMalloc(&out, kBlocks * 1024 * sizeof(float));
  cudaMemset(in, 0x3C, kBlocks * 128 * 256 * sizeof(float));
  void *arguments[] = {&in, &out};
  cudaLaunchCooperativeKernel((void *)together, 64, dim3(32, 32), arguments);
  clustered<<<kBlocks, dim3(32, 32)>>>(in, out);
  half_written<<<1, 64>>>(in, out);
  hidden_column<<<kBlocks, dim3(32, 32)>>>(in, out);
  odd_fill<<<kBlocks, 256>>>(in, out);
  one_row_each<<<kBlocks, 128>>>(in, out);
  return cudaDeviceSynchronize();
}
