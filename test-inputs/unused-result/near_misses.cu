// checks: unused-result
#include <cassert>
#include <cstdio>
__device__ float total;
__device__ float2 range(const float *in)
{
    float least = 1e9f, most = -1e9f;
    for (int i = 0; i < 64; i++) least = fminf(least, in[i]);
    for (int i = 0; i < 64; i++) most = fmaxf(most, in[i]);
    return make_float2(least, most);
}
struct Output { float *data; };

__global__ void empty() {}
__global__ void only_an_index() { int i = blockIdx.x * blockDim.x + threadIdx.x; }
__global__ void one_dead_scalar(const float *in, float *out) { float spare = in[1]; out[0] = in[0]; }
__global__ void to_a_variable(const float *in) { total = in[0]; }
__global__ void through_a_struct(Output out) { out.data[threadIdx.x] = 1; }
__global__ void through_a_loaded_pointer(float **rows) { rows[blockIdx.x][threadIdx.x] = 1; }
__global__ void through_a_reference(int *edges) { int &edge = edges[threadIdx.x]; edge = 0; }
__global__ void asserts(const int *in) { for (int i = 0; i < 9; i++) assert(in[i] > 0); }
__global__ void traps(const int *in) { if (in[0] < 0) __trap(); }
__global__ void prints(const int *in) { printf("%d\n", in[0]); }
__global__ void sleeps() { for (int i = 0; i < 100; i++) __nanosleep(1000); }
__global__ void kept_by_assembly(const float *in) { float x = in[0] * 2; asm volatile("" ::"f"(x)); }
__global__ void polls(volatile int *flag) { while (*flag == 0) {} }
__global__ void marked(const float *in, float *out)
{
    [[maybe_unused]] float sum = 0;
    for (int i = 0; i < 64; i++) sum += in[i];
    out[0] = 0;
}
__global__ void uses_half_of_a_helper(const float *in, float *out) { out[0] = range(in).x; }
template <bool STORE> __global__ void optional_store(const float *in, float *out)
{
    float sum = 0;
    for (int i = 0; i < 64; i++) sum += in[i];
    if (STORE) out[0] = sum;
}
template __global__ void optional_store<false>(const float *, float *);
__global__ void for_other_gpus(const float *in, float *out)
{
    float sum = 0;
    for (int i = 0; i < 64; i++) sum += in[i];
#if __CUDA_ARCH__ < 700
    out[0] = sum;
#endif
}
