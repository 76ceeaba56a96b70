// C = A * transpose(B), in tiles. The tile of B is read down its columns.
template <typename T, int Tile>
__global__ void gemm_nt(const T *a, const T *b, T *c, int n)
{
    __shared__ T left[Tile][Tile];
    __shared__ T right[Tile][Tile];
    const int tx = threadIdx.x, ty = threadIdx.y;
    T sum = 0;
    for (int start = 0; start < n; start += Tile) {
        left[ty][tx] = a[(blockIdx.y * Tile + ty) * n + start + tx];
        right[ty][tx] = b[(blockIdx.x * Tile + ty) * n + start + tx];
        __syncthreads();
        for (int k = 0; k < Tile; ++k)
            sum += left[ty][k] * right[tx][k]; // expect: bank-conflict
        __syncthreads();
    }
    c[(blockIdx.y * Tile + ty) * n + blockIdx.x * Tile + tx] = sum;
}

void run_gemm()
{
    const int n = 1024;
    float *a, *b, *c;
    cudaMalloc(&a, n * n * sizeof(float));
    cudaMalloc(&b, n * n * sizeof(float));
    cudaMalloc(&c, n * n * sizeof(float));
    gemm_nt<float, 32><<<dim3(n / 32, n / 32), dim3(32, 32)>>>(a, b, c, n);
}
