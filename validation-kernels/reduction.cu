// A sum whose stride doubles at each step, so that ever more of the active lanes share a bank.
constexpr int kThreads = 256;

__global__ void block_sums(const float *values, float *sums)
{
    __shared__ float partial[kThreads];
    const int t = threadIdx.x;
    partial[t] = values[blockIdx.x * kThreads + t];
    __syncthreads();
    for (int stride = 1; stride < kThreads; stride *= 2) {
        const int at = 2 * stride * t;
        if (at < kThreads)
            partial[at] += partial[at + stride]; // expect: bank-conflict
        __syncthreads();
    }
    if (t == 0)
        sums[blockIdx.x] = partial[0];
}

void run_block_sums()
{
    const int count = 1 << 24;
    float *values, *sums;
    cudaMalloc(&values, count * sizeof(float));
    cudaMalloc(&sums, count / kThreads * sizeof(float));
    block_sums<<<count / kThreads, kThreads>>>(values, sums);
}
