// checks: single-thread-fill
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
struct Settings { float weights[64]; int count; };
#define USE(s) __syncthreads(); out[threadIdx.x] = s[threadIdx.x % 16] + s[(threadIdx.x + 1) % 16];

__global__ void below_one(const float *in, float *out) {
    __shared__ float s[16];
    if (threadIdx.x < 1) for (int i = 0; i < 16; i++) s[i] = in[i]; // expect: single-thread-fill
    USE(s)
}
__global__ void last_thread(const float *in, float *out) {
    __shared__ float s[64];
    if (threadIdx.x == blockDim.x - 1) { int i = 0; while (i < 64) { s[i] = in[i] * 2; i++; } } // expect: single-thread-fill
    USE(s)
}
__global__ void by_rank(const float *in, float *out) {
    __shared__ float s[64];
    if (cg::this_thread_block().thread_rank() == 0) memcpy(s, in, sizeof s); // expect: single-thread-fill
    USE(s)
}
__global__ void invoked(const float *in, float *out) {
    __shared__ float s[64];
    cg::invoke_one(cg::this_thread_block(), [&] {
        for (int i = 0; i < 64; i++) s[i] = in[i]; // expect: single-thread-fill
    });
    USE(s)
}
__global__ void large_struct(const Settings *in, float *out) {
    __shared__ Settings settings;
    if (threadIdx.x == 0) settings = *in; // expect: single-thread-fill
    USE(settings.weights)
}
__global__ void count_from_memory(const float *in, const int *count, float *out) {
    __shared__ float s[256];
    if (threadIdx.x == 0) for (int i = 0; i < *count; i++) s[i] = in[i]; // expect: single-thread-fill
    USE(s)
}
__global__ void zeroes_a_histogram(const unsigned char *in, int *out) {
    __shared__ int bins[256];
    if (threadIdx.x == 0) for (int i = 0; i < 256; i++) bins[i] = 0; // expect: single-thread-fill
    __syncthreads();
    atomicAdd(&bins[in[threadIdx.x]], 1);
    USE(bins)
}
__global__ void each_tile(const float *in, float *out, int tiles) {
    __shared__ float s[32];
    for (int tile = 0; tile < tiles; tile++) {
        if (threadIdx.x == 0) for (int i = 0; i < 32; i++) s[i] = in[tile * 32 + i]; // expect: single-thread-fill
        USE(s)
        __syncthreads();
    }
}

__global__ void fifteen(const float *in, float *out) {
    __shared__ float s[16];
    if (threadIdx.x == 0) for (int i = 0; i < 15; i++) s[i] = in[i];
    USE(s)
}
__global__ void one_lane_a_warp(const float *in, float *out) {
    __shared__ float s[128];
    if (threadIdx.x % 32 == 0) for (int i = 0; i < 32; i++) s[threadIdx.x + i] = in[i];
    USE(s)
}
__global__ void a_column(const float *in, float *out) {
    __shared__ float s[128];
    if (threadIdx.x == 0) for (int i = 0; i < 32; i++) s[threadIdx.y * 32 + i] = in[i];
    USE(s)
}
__global__ void alone(const float *in, float *out) {
    __shared__ float s[64];
    if (threadIdx.x == 0) for (int i = 0; i < 64; i++) s[i] = in[i];
    USE(s)
}
__global__ void prefix_sum(const float *in, float *out) {
    __shared__ float s[64];
    if (threadIdx.x == 0) { s[0] = 0; for (int i = 1; i < 64; i++) s[i] = s[i - 1] + in[i]; }
    USE(s)
}
__global__ void generator(unsigned seed, float *out) {
    __shared__ unsigned s[64];
    if (threadIdx.x == 0) for (int i = 0; i < 64; i++) s[i] = seed = seed * 1664525 + 1013904223;
    USE(s)
}
__global__ void compacts(const float *in, float *out) {
    __shared__ float s[64];
    if (threadIdx.x == 0) for (int i = 0, n = 0; i < 64; i++) if (in[i] > 0) s[n++] = in[i];
    USE(s)
}

void run(float *f, int *i, unsigned char *c, Settings *settings) {
    below_one<<<1, 128>>>(f, f); last_thread<<<1, 128>>>(f, f); by_rank<<<1, dim3(16, 4, 2)>>>(f, f); invoked<<<1, 128>>>(f, f);
    large_struct<<<1, 128>>>(settings, f); count_from_memory<<<1, 128>>>(f, i, f); zeroes_a_histogram<<<1, 128>>>(c, i);
    each_tile<<<1, 128>>>(f, f, *i); fifteen<<<1, 128>>>(f, f); one_lane_a_warp<<<1, 128>>>(f, f); one_lane_a_warp<<<1, 32>>>(f, f);
    a_column<<<1, dim3(32, 4)>>>(f, f); alone<<<1, 1>>>(f, f); prefix_sum<<<1, 128>>>(f, f); generator<<<1, 128>>>(1, f);
    compacts<<<1, 128>>>(f, f);
}
