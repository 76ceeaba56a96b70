// Element-wise kernels that pass each value through the thread's own slot of shared memory.
#include <cuda_fp16.h>

constexpr int kThreads = 256;

__global__ void saxpy(float a, const float *__restrict__ x, float *__restrict__ y)
{
    __shared__ float staged[kThreads]; // expect: single-use-shared
    const int i = blockIdx.x * kThreads + threadIdx.x;
    staged[threadIdx.x] = x[i];
    __syncthreads();
    y[i] = a * staged[threadIdx.x] + y[i];
}

__global__ void gelu(const __half *__restrict__ in, __half *__restrict__ out)
{
    __shared__ float widened[kThreads]; // expect: single-use-shared
    const int i = blockIdx.x * kThreads + threadIdx.x;
    widened[threadIdx.x] = __half2float(in[i]);
    __syncthreads();
    const float x = widened[threadIdx.x];
    out[i] = __float2half(0.5f * x * (1.0f + tanhf(0.79788456f * (x + 0.044715f * x * x * x))));
}

void run_elementwise()
{
    const int count = 1 << 24;
    float *x, *y;
    __half *in, *out;
    cudaMalloc(&x, count * sizeof(float));
    cudaMalloc(&y, count * sizeof(float));
    cudaMalloc(&in, count * sizeof(__half));
    cudaMalloc(&out, count * sizeof(__half));
    saxpy<<<count / kThreads, kThreads>>>(2.5f, x, y);
    gelu<<<count / kThreads, kThreads>>>(in, out);
}
