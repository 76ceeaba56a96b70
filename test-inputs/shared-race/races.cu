// checks: shared-race
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
#define T threadIdx.x

__global__ void missing_barrier(const float *in, float *out) {
    __shared__ float s[64];
    s[T] = in[T];
    out[T] = s[63 - T]; // expect: shared-race
}
__global__ void across_passes(const float *in, float *out, int tiles) {
    __shared__ float s[64];
    for (int tile = 0; tile < tiles; tile++) {
        s[T] = in[tile * 64 + T];
        __syncthreads();
        out[T] += s[63 - T]; // expect: shared-race
    }
}
__device__ float block_sum(float v, float *scratch) {
    for (int d = 16; d; d /= 2) v += __shfl_xor_sync(~0u, v, d);
    if (T % 32 == 0) scratch[T / 32] = v; // expect: shared-race
    __syncthreads();
    return scratch[0] + scratch[1];
}
__global__ void scratch_reused(const float *in, float *out) {
    __shared__ float scratch[2];
    float mean = block_sum(in[T], scratch);
    out[T] = block_sum(in[T] - mean, scratch);
}
__global__ void different_values(const float *in, float *out) {
    __shared__ float last;
    last = in[T]; // expect: shared-race
    __syncthreads();
    out[T] = last;
}
__global__ void counter_not_ready(int *out) {
    __shared__ int count;
    if (T == 0) count = 0;
    out[T] = atomicAdd(&count, 1); // expect: shared-race
}
__global__ void bins_not_ready(const int *in, int *out) {
    __shared__ int bins[64];
    bins[T] = 0;
    atomicAdd(&bins[in[T]], 1); // expect: shared-race
    __syncthreads();
    out[T] = bins[T];
}
__global__ void volatile_tail(const float *in, float *out) {
    __shared__ volatile float s[64];
    s[T] = in[T]; __syncthreads();
    if (T < 32) for (int d = 32; d; d /= 2) s[T] += s[T + d]; // expect: shared-race
    if (T == 0) out[0] = s[0];
}

__global__ void equal_values(const float *in, float *out) {
    __shared__ float scale; __shared__ int found;
    scale = in[blockIdx.x] * 2; found = 0;
    __syncthreads();
    if (in[T] > 0) found = 1;
    __syncthreads();
    out[T] = scale * found;
}
__global__ void warp_result(const float *in, float *out) {
    __shared__ float s[2];
    float v = in[T];
    for (int d = 16; d; d /= 2) { float o = __shfl_xor_sync(~0u, v, d); v = o > v ? o : v; }
    s[T / 32] = v; __syncthreads();
    out[T] = s[0] + s[1];
}
__global__ void warp_barrier(const float *in, float *out) {
    __shared__ float s[64];
    s[T] = in[T]; __syncwarp(); out[T] = s[T ^ 1];
}
__global__ void group_barriers(const float *in, float *out) {
    __shared__ float s[64];
    auto block = cg::this_thread_block();
    auto tile = cg::tiled_partition<16>(block);
    s[T] = in[T]; tile.sync(); float v = s[T ^ 1]; block.sync();
    s[T] = v; if (__syncthreads_or(v > 0)) out[T] = s[63 - T];
}
__global__ void only_atomics(int *out) {
    __shared__ int count;
    if (T == 0) count = 0;
    __syncthreads(); atomicAdd(&count, 1); __syncthreads(); out[T] = count;
}
__global__ void named_barrier(const float *in, float *out) {
    __shared__ float s[64];
    s[T] = in[T]; asm volatile("bar.sync 1, 64;"); out[T] = s[63 - T];
}
__global__ void exclusive_paths(const float *in, float *out) {
    __shared__ float s[64];
    if (in[0] > 0) s[T] = 1; else s[63 - T] = 2;
    __syncthreads(); out[T] = s[T];
}
__global__ void optional_barrier(const float *in, float *out, bool crosses) {
    __shared__ float s[64];
    s[T] = in[T];
    if (crosses) __syncthreads();
    out[T] = s[crosses ? 63 - T : T];
}
__global__ void never_launched(const float *in, float *out) {
    __shared__ float s[1024];
    s[T] = in[T]; __syncwarp(); out[T] = s[blockDim.x - 1 - T]; // expect: shared-race
}

void run(float *a, float *b, int *c, int n) {
    missing_barrier<<<1, 64>>>(a, b); across_passes<<<1, 64>>>(a, b, n); scratch_reused<<<1, 64>>>(a, b);
    different_values<<<1, 64>>>(a, b); counter_not_ready<<<1, 64>>>(c); volatile_tail<<<1, 64>>>(a, b); equal_values<<<1, 64>>>(a, b);
    bins_not_ready<<<1, 64>>>(c, c);
    warp_result<<<1, 64>>>(a, b); warp_barrier<<<1, 64>>>(a, b); group_barriers<<<1, 64>>>(a, b); only_atomics<<<1, 64>>>(c);
    named_barrier<<<1, 64>>>(a, b); exclusive_paths<<<1, 64>>>(a, b); optional_barrier<<<1, 64>>>(a, b, n > 0);
}
