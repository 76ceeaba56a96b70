// Each kernel needs a different layout.
#define T threadIdx.x

__global__ void row_walk(const float *in, float *out)
{
    __shared__ float rows[32][32];
    for (int r = 0; r < 32; r++)
        rows[r][T] = in[r * 32 + T];
    __syncthreads();
    float sum = 0;
    for (int c = 0; c < 32; c++)
        sum += rows[T][c];
    out[T] = sum;
}

__global__ void sixteen_wide(const float *in, float *out)
{
    __shared__ float tile[16][16];
    tile[threadIdx.y][T] = in[threadIdx.y * 16 + T];
    __syncthreads();
    out[threadIdx.y * 16 + T] = tile[T][threadIdx.y];
}

// Padding would pass the static limit.
__global__ void at_the_limit(const float *in, float *out)
{
    __shared__ float planes[12][32][32];
    for (int p = 0; p < 12; p++)
        planes[p][threadIdx.y][T] = in[p * 1024 + threadIdx.y * 32 + T];
    __syncthreads();
    for (int p = 0; p < 12; p++)
        out[p * 1024 + threadIdx.y * 32 + T] = planes[p][T][threadIdx.y];
}

template <int N> __device__ void put(float *cells, float value) { cells[T * N + threadIdx.y] = value; }

template <int N> __global__ void flat_with_helper(const float *in, float *out)
{
    __shared__ float flat[N * N];
    put<N>(flat, in[threadIdx.y * N + T]);
    __syncthreads();
    out[threadIdx.y * N + T] = flat[threadIdx.y * N + T];
}

void run(float *a, float *b)
{
    row_walk<<<1, 32>>>(a, b);
    sixteen_wide<<<1, dim3(16, 16)>>>(a, b);
    at_the_limit<<<1, dim3(32, 32)>>>(a, b);
    flat_with_helper<32><<<1, dim3(32, 32)>>>(a, b);
}
