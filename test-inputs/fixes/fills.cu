// Fills of each form, among other statements.
#include <cooperative_groups.h>
#define USE(s) out[threadIdx.x] = s[threadIdx.x % 16] + s[(threadIdx.x + 1) % 16]

__device__ void scale_into(float *to, const float *from, int count, float by)
{
    for (int i = 0; i < count; i++)
        to[i] = from[i] * by + i;
}

__global__ void among_others(const float *in, float *out, int *done)
{
    __shared__ float table[64];
    __shared__ int count;
    if (threadIdx.x == 0) {
        count = 64;
        // Copy the table.
        for (int i = 0; i < count; i++) {
            table[i] = in[i];
        }
        done[blockIdx.x] = 1;
    }
    __syncthreads();
    USE(table);
}

__global__ void local_pointer(const float *in, float *out)
{
    __shared__ float table[64];
    if (threadIdx.x == 0 && threadIdx.y == 0) {
        const float *mine = in + blockIdx.x * 64;
#pragma unroll
        for (unsigned char i = 0; i < 64; i += 2) {
            table[i] = mine[i];
            table[i + 1] = 0;
        }
    }
    __syncthreads();
    USE(table);
}

__global__ void in_a_helper(const float *in, float *out)
{
    __shared__ float table[64];
    auto block = cooperative_groups::this_thread_block();
    if (block.thread_rank() == 0)
        scale_into(table, in + 4, 64, 0.5f);
    block.sync();
    USE(table);
}

__global__ void bulk(const float *in, float *out)
{
    __shared__ float table[64];
    if (threadIdx.x == 0) memcpy(table, in, sizeof(table));
    __syncthreads();
    USE(table);
}

void run(float *a, float *b, int *c)
{
    among_others<<<1, 128>>>(a, b, c);
    local_pointer<<<1, dim3(32, 4)>>>(a, b);
    in_a_helper<<<1, dim3(32, 2, 2)>>>(a, b);
    bulk<<<1, 128>>>(a, b);
}
