// Each source of an allocation's size, and buffers whose size is not known.
#include <torch/extension.h>

__device__ float table[100];

__global__ void managed(float *data) { data[blockIdx.x * 256 + threadIdx.x] = 0; } // expect: global-out-of-bounds
__global__ void shifted(float *data) { data[threadIdx.x] = 0; }                    // expect: global-out-of-bounds
__global__ void tensor(float *data) { data[blockIdx.x * 256 + threadIdx.x] = 0; }  // expect: global-out-of-bounds
__global__ void variable() { table[threadIdx.x] = 0; }                             // expect: global-out-of-bounds
__global__ void exact(float *data) { data[blockIdx.x * 256 + threadIdx.x] = 0; }
__global__ void unknown(float *data) { data[blockIdx.x * 256 + threadIdx.x] = 0; }
__global__ void gathers(const float *data, const int *at, float *out) { out[threadIdx.x] = data[at[threadIdx.x]]; }

__global__ void lastPass(float *data, int n) {
  for (int i = threadIdx.x; i <= n; i += blockDim.x)
    data[i] = 0; // expect: global-out-of-bounds
}

void launch(float *given, const int *at) {
  float *data, *large;
  cudaMallocManaged(&data, 1000 * sizeof(float));
  cudaMalloc(&large, 1000000 * sizeof(float));
  managed<<<4, 256>>>(data);
  shifted<<<1, 256>>>(data + 800);
  variable<<<1, 128>>>();
  exact<<<3, 256>>>(data + 232);
  unknown<<<4, 256>>>(given);
  gathers<<<1, 256>>>(data, at, given);
  lastPass<<<1, 256>>>(large, 1000000);
}

torch::Tensor zeros(torch::Tensor like) {
  const int n = like.size(0);
  torch::Tensor out = torch::empty({n}, like.options());
  tensor<<<(n + 255) / 256, 256>>>(out.data_ptr<float>());
  return out;
}
