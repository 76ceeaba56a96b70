// Matrix transposes through a shared tile. The wider the tile, the more lanes meet in one bank.
constexpr int kSide = 8192;

__global__ void transpose32(const float *in, float *out, int side)
{
    __shared__ float tile[32][32];
    const int x = blockIdx.x * 32, y = blockIdx.y * 32;
    for (int row = threadIdx.y; row < 32; row += 8)
        tile[row][threadIdx.x] = in[(y + row) * side + x + threadIdx.x];
    __syncthreads();
    for (int row = threadIdx.y; row < 32; row += 8)
        out[(x + row) * side + y + threadIdx.x] = tile[threadIdx.x][row]; // expect: bank-conflict
}

__global__ void transpose16(const float *in, float *out, int side)
{
    __shared__ float tile[16][16];
    const int x = blockIdx.x * 16, y = blockIdx.y * 16;
    tile[threadIdx.y][threadIdx.x] = in[(y + threadIdx.y) * side + x + threadIdx.x];
    __syncthreads();
    out[(x + threadIdx.y) * side + y + threadIdx.x] = tile[threadIdx.x][threadIdx.y]; // expect: bank-conflict
}

void run_transposes()
{
    float *in, *out;
    cudaMalloc(&in, sizeof(float) * kSide * kSide);
    cudaMalloc(&out, sizeof(float) * kSide * kSide);
    transpose32<<<dim3(kSide / 32, kSide / 32), dim3(32, 8)>>>(in, out, kSide);
    transpose16<<<dim3(kSide / 16, kSide / 16), dim3(16, 16)>>>(in, out, kSide);
}
