// y = transpose(A) * x, with x in dynamic shared memory. Thread 0 copies it. The sums end in float atomics, so their
// last digits change from run to run.
__global__ void column_sums(const float *matrix, const float *x, float *y, int rows_per_block, int columns)
{
    extern __shared__ float weights[];
    const int first = blockIdx.y * rows_per_block;
    if (threadIdx.x == 0)
        for (int row = 0; row < rows_per_block; ++row)
            weights[row] = x[first + row]; // expect: single-thread-fill
    __syncthreads();
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int row = 0; row < rows_per_block; ++row)
        sum += weights[row] * matrix[(first + row) * columns + column];
    atomicAdd(&y[column], sum);
}

void run_column_sums()
{
    const int rows = 4096, columns = 4096, rows_per_block = 128;
    float *matrix, *x, *y;
    cudaMalloc(&matrix, rows * columns * sizeof(float));
    cudaMalloc(&x, rows * sizeof(float));
    cudaMalloc(&y, columns * sizeof(float));
    column_sums<<<dim3(columns / 256, rows / rows_per_block), 256, rows_per_block * sizeof(float)>>>(
        matrix, x, y, rows_per_block, columns);
}
