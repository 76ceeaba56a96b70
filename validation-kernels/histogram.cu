// A histogram with one set of bins a block, which thread 0 clears.
constexpr int kBins = 1024;

__global__ void histogram(const int *samples, unsigned *totals, int count)
{
    __shared__ unsigned bins[kBins];
    if (threadIdx.x == 0)
        for (int bin = 0; bin < kBins; ++bin)
            bins[bin] = 0; // expect: single-thread-fill
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        atomicAdd(&bins[samples[i]], 1u);
    __syncthreads();
    for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x)
        atomicAdd(&totals[bin], bins[bin]);
}

void run_histogram()
{
    const int count = 1 << 22;
    int *samples;
    unsigned *totals;
    cudaMalloc(&samples, count * sizeof(int));
    cudaMalloc(&totals, kBins * sizeof(unsigned));
    histogram<<<512, 256>>>(samples, totals, count);
}
