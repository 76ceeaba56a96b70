// checks: single-use-shared
#include <cuda_pipeline.h>
#define T threadIdx.x

__global__ void computed(const float *in, float *out) {
    __shared__ float s[128]; // expect: single-use-shared
    s[T] = sqrtf(in[T]); __syncthreads(); out[T] = s[T];
}
__global__ void in_a_grid_stride_loop(const float *in, float *out, int n) {
    extern __shared__ float dynamic[]; // expect: single-use-shared
    for (int i = blockIdx.x * blockDim.x + T; i < n; i += gridDim.x * blockDim.x) {
        dynamic[T] = in[i]; __syncthreads(); out[i] = dynamic[T] + 1; __syncthreads();
    }
}
__global__ void reversed_copy(const float *in, float *out) {
    __shared__ float s[128]; // expect: single-use-shared
    s[T] = in[T]; __syncthreads(); out[T] = s[127 - T];
}
__global__ void vectors(const float4 *in, float4 *out) {
    __shared__ float4 s[128]; // expect: single-use-shared
    s[T] = in[T]; __syncthreads(); out[T] = s[T];
}

__global__ void reversed_results(const float *in, float *out) {
    __shared__ float s[128];
    s[T] = expf(in[T]); __syncthreads(); out[T] = s[127 - T];
}
__global__ void stencil(const float *in, float *out) {
    __shared__ float s[128];
    s[T] = in[T]; __syncthreads(); out[T] = s[T] + s[(T + 1) % 128];
}
__global__ void gather(const float *in, const int *index, float *out) {
    __shared__ float s[128];
    s[T] = in[T]; __syncthreads(); out[T] = s[index[T]];
}
__global__ void deinterleave(const float *in, float *out) {
    __shared__ float s[128];
    s[T] = in[T]; __syncthreads(); out[T] = s[T * 4 % 128 + T / 32];
}
__global__ void scalar(const float *in, float *out) {
    __shared__ float s;
    if (T == 0) s = in[0];
    __syncthreads(); out[T] = s;
}
__global__ void asynchronous(const float *in, float *out) {
    __shared__ float s[128];
    __pipeline_memcpy_async(&s[T], &in[T], 4); __pipeline_commit(); __pipeline_wait_prior(0); out[T] = s[T];
}
__global__ void cache_of_run_time_size(const float *in, float *out, int n) {
    extern __shared__ float dynamic[];
    float sum = 0;
    for (int i = T; i < n; i += blockDim.x) sum += dynamic[i] = expf(in[i]);
    for (int i = T; i < n; i += blockDim.x) out[i] = dynamic[i] / sum;
}
__global__ void reused_by_another_block(const float *in, float *out) {
    __shared__ float s[128];
    s[T] = in[T] * 2; __syncthreads(); out[T] = s[T];
    if (blockIdx.x == 3) out[128 + T] = s[0];
}
template <int RADIUS> __global__ void filter(const float *in, float *out) {
    __shared__ float s[128];
    s[T] = in[T] * 2; __syncthreads();
    float sum = 0;
    for (int d = -RADIUS; d <= RADIUS; d++) sum += s[(T + d) % 128];
    out[T] = sum;
}

void run(float *a, float *b, float4 *c, float4 *d, int *index, int n) {
    computed<<<1, 128>>>(a, b); in_a_grid_stride_loop<<<4, 128, 512>>>(a, b, 1 << 20); reversed_copy<<<1, 128>>>(a, b);
    vectors<<<1, 128>>>(c, d); reversed_results<<<1, 128>>>(a, b); stencil<<<1, 128>>>(a, b); gather<<<1, 128>>>(a, index, b);
    deinterleave<<<1, 128>>>(a, b); scalar<<<1, 128>>>(a, b); asynchronous<<<1, 128>>>(a, b);
    cache_of_run_time_size<<<1, 128, n * 4>>>(a, b, n); reused_by_another_block<<<8, 128>>>(a, b);
    filter<0><<<1, 128>>>(a, b); filter<2><<<1, 128>>>(a, b);
}
