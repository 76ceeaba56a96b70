// Adds a bias to each column. The biases are staged, though the cache would serve them as well.
__global__ void add_bias(const float *in, const float *bias, float *out, int columns)
{
    __shared__ float staged[32]; // expect: single-use-shared
    const int column = blockIdx.x * 32 + threadIdx.x, row = blockIdx.y * 8 + threadIdx.y;
    if (threadIdx.y == 0)
        staged[threadIdx.x] = bias[column];
    __syncthreads();
    out[row * columns + column] = in[row * columns + column] + staged[threadIdx.x];
}

void run_bias()
{
    const int rows = 4096, columns = 4096;
    float *in, *bias, *out;
    cudaMalloc(&in, rows * columns * sizeof(float));
    cudaMalloc(&bias, columns * sizeof(float));
    cudaMalloc(&out, rows * columns * sizeof(float));
    add_bias<<<dim3(columns / 32, rows / 8), dim3(32, 8)>>>(in, bias, out, columns);
}
