// Buffers that go, and barriers that go or stay.
__global__ void reversed(const float *in, float *out)
{
    __shared__ float copy[128];
    const int t = threadIdx.x;
    const int g = blockIdx.x * 128 + t;
    copy[t] = in[g];
    __syncthreads();
    out[g] = copy[127 - t];
}

__global__ void shifted_in_place(float *line)
{
    __shared__ float next[128];
    next[threadIdx.x] = line[threadIdx.x + 1];
    __syncthreads();
    line[threadIdx.x] = next[threadIdx.x];
}

template <class T> __global__ void few_each(const T *in, T *out)
{
    __shared__ T held[4][128];
    for (int k = 0; k < 4; k++)
        held[k][threadIdx.x] = in[k * 128 + threadIdx.x] * 2;
    for (int k = 0; k < 4; k++)
        out[k * 128 + threadIdx.x] = held[3 - k][threadIdx.x];
}

__global__ void tile_copy(const float *__restrict__ in, float *__restrict__ out)
{
    __shared__ float tile[32][32];
    const int at = threadIdx.y * 32 + threadIdx.x;
    for (int i = 0; i < 32; i += 8) {
        tile[threadIdx.y + i][threadIdx.x] = in[at + i * 32];
    }
    __syncthreads();
    for (int i = 0; i < 32; i += 8) {
        out[at + i * 32] = tile[threadIdx.y + i][threadIdx.x];
    }
}

__global__ void races_and_literals(const float *in, float *out, int tiles)
{
    __shared__ float s[64];
    for (int tile = 0; tile < tiles; tile++) {
        s[threadIdx.x] = in[tile * 64 + threadIdx.x] * 0.3 + 1.5;
        out[threadIdx.x] += s[63 - threadIdx.x];
    }
}

void run(float *a, float *b)
{
    reversed<<<2, 128>>>(a, b);
    shifted_in_place<<<1, 128>>>(a);
    few_each<<<1, 128>>>(a, b);
    tile_copy<<<1, dim3(32, 8)>>>(a, b);
    races_and_literals<<<1, 64>>>(a, b, 4);
}
