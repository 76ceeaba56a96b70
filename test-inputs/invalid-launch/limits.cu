// Launches at each limit, and just past it.
#include <algorithm>
#include <cassert>

__global__ void touch(float *data) { data[blockIdx.x * blockDim.x + threadIdx.x] += 0; }
__global__ void __launch_bounds__(128) bounded(float *data) { data[threadIdx.x] = 0; }
__global__ void roomy(float *data) {
  extern __shared__ float s[];
  s[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = s[63 - threadIdx.x];
}

void atTheLimits(float *data) {
  touch<<<dim3(1, 65535, 65535), 1024>>>(data);
  touch<<<1, dim3(1, 1, 64)>>>(data);
  touch<<<0, 32>>>(data);
  bounded<<<1, 128>>>(data);
  roomy<<<1, 64, 48 * 1024>>>(data);
}

void pastTheLimits(float *data) {
  touch<<<1, dim3(32, 33)>>>(data);      // expect: invalid-launch
  touch<<<1, dim3(1, 1, 128)>>>(data);   // expect: invalid-launch
  touch<<<dim3(1, 65536), 32>>>(data);   // expect: invalid-launch
  bounded<<<1, 160>>>(data);             // expect: invalid-launch
  roomy<<<1, 64, 48 * 1024 + 4>>>(data); // expect: invalid-launch
}

void unbounded(float *data, int rows, int width) { touch<<<dim3(1, rows), width>>>(data); }

void clamped(float *data, int width) { touch<<<1, std::min(width, 1024)>>>(data); }

void clampedTooHigh(float *data, int width) { touch<<<1, std::min(width, 2048)>>>(data); } // expect: invalid-launch

void admitted(float *data, int rows) {
  assert(rows <= 100000);
  touch<<<dim3(1, rows), 32>>>(data); // expect: invalid-launch
}

void askedOfTheGpu(float *data) {
  cudaDeviceProp gpu;
  cudaGetDeviceProperties(&gpu, 0);
  if (gpu.maxThreadsPerBlock >= 2048)
    touch<<<1, 2048>>>(data);
}

void fitsItsType(float *data, long rows) {
  assert(rows <= 4294967295L);
  touch<<<dim3(1, rows), 32>>>(data);
}
