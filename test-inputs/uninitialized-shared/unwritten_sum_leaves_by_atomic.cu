// The last block sums slots that nobody wrote, and the result reaches global memory through atomicAdd.
#include <cuda_runtime.h>

__global__ void total(const float *in, float *out, int n)
{
    __shared__ float s[128];
    const int i = blockIdx.x * 128 + threadIdx.x;
    if (i < n)
        s[threadIdx.x] = in[i];
    for (int half = 64; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            s[threadIdx.x] += s[threadIdx.x + half]; // expect: uninitialized-shared
    }
    if (threadIdx.x == 0)
        atomicAdd(out, s[0]);
}

void run_total(const float *in, float *out) { total<<<8, 128>>>(in, out, 1000); }
