// Prefix sums of short rows, in place. Each thread walks one row of a tile, so all lanes are a row apart.
constexpr int kRows = 128, kColumns = 32;

__global__ void scan_rows(float *table)
{
    __shared__ float tile[kRows][kColumns];
    float *rows = table + blockIdx.x * kRows * kColumns;
    for (int i = threadIdx.x; i < kRows * kColumns; i += kRows)
        tile[i / kColumns][i % kColumns] = rows[i];
    __syncthreads();
    for (int column = 1; column < kColumns; ++column)
        tile[threadIdx.x][column] += tile[threadIdx.x][column - 1]; // expect: bank-conflict
    __syncthreads();
    for (int i = threadIdx.x; i < kRows * kColumns; i += kRows)
        rows[i] = tile[i / kColumns][i % kColumns];
}

void run_scan()
{
    const int blocks = 4096;
    float *table;
    cudaMalloc(&table, blocks * kRows * kColumns * sizeof(float));
    scan_rows<<<blocks, kRows>>>(table);
}
