// Both stores put the lanes 32 words apart. The second is the one that nearly every block runs.
// checks: bank-conflict
#include <cuda_runtime.h>

__global__ void window_mean(const float *in, float *out, int window, int dilation)
{
    __shared__ float taps[32][32];
    const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    const int centre = blockIdx.x * 8 + warp;
    const int from = centre - window / 2 * dilation + lane * dilation;
    if (from < 0)
        taps[lane][warp] = 0; // expect: bank-conflict ways=32
    else
        taps[lane][warp] = in[from]; // expect: bank-conflict ways=32
    __syncthreads();
    float total = 0;
    for (int k = 0; k < 32; ++k)
        total += taps[k][warp];
    if (lane == 0)
        out[centre] = total / 32;
}

void run_window_mean(const float *in, float *out, int blocks, int window, int dilation)
{
    window_mean<<<blocks, 256>>>(in, out, window, dilation);
}
