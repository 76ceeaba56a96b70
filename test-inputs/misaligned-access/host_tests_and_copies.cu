// Launches that the host makes only for aligned pointers, and the source of an asynchronous copy.
#include <cstdint>
#include <cuda_pipeline.h>

__global__ void masked(float4 *out) { out[threadIdx.x] = make_float4(0, 0, 0, 0); }
__global__ void together(const float4 *in, float4 *out) { out[threadIdx.x] = in[threadIdx.x]; }

__global__ void copies(const float *in, float *out) {
  __shared__ __align__(16) float s[128];
  __pipeline_memcpy_async(s + threadIdx.x * 4, in + threadIdx.x * 5, 16); // expect: misaligned-access
  __pipeline_commit();
  __pipeline_wait_prior(0);
  out[threadIdx.x] = s[threadIdx.x * 4];
}

void launch(float *out) {
  float *data, *other;
  cudaMalloc(&data, 8192);
  cudaMalloc(&other, 8192);
  if ((reinterpret_cast<uintptr_t>(data + 1) & 15) == 0)
    masked<<<1, 32>>>(reinterpret_cast<float4 *>(data + 1));
  if ((reinterpret_cast<uintptr_t>(other) | reinterpret_cast<uintptr_t>(data + 2)) % 16 == 0)
    together<<<1, 32>>>(reinterpret_cast<float4 *>(other), reinterpret_cast<float4 *>(data + 2));
  copies<<<1, 32>>>(data, out);
}
