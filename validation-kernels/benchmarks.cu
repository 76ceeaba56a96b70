// Benchmarks that store nothing, and so measure a launch.
__global__ void read_bandwidth(const float *data, int count) // expect: unused-result
{
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        sum += data[i];
}

__global__ void dot_product(const float *a, const float *b, float *result) // expect: unused-result
{
    __shared__ float partial[256];
    const int i = blockIdx.x * 256 + threadIdx.x;
    partial[threadIdx.x] = a[i] * b[i];
    __syncthreads();
    for (int stride = 128; stride > 0; stride /= 2) {
        if (threadIdx.x < stride)
            partial[threadIdx.x] += partial[threadIdx.x + stride];
        __syncthreads();
    }
}

void run_benchmarks()
{
    const int count = 1 << 24;
    float *a, *b, *result;
    cudaMalloc(&a, count * sizeof(float));
    cudaMalloc(&b, count * sizeof(float));
    cudaMalloc(&result, sizeof(float));
    read_bandwidth<<<1024, 256>>>(a, count);
    dot_product<<<count / 256, 256>>>(a, b, result);
}
