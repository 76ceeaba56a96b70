// Horner's rule over a large array. The fill is so short that sharing it out matters little.
constexpr int kTerms = 16;

__global__ void evaluate(const float *coefficients, const float *x, float *y, int count)
{
    __shared__ float terms[kTerms];
    if (threadIdx.x == 0)
        for (int term = 0; term < kTerms; ++term)
            terms[term] = coefficients[term]; // expect: single-thread-fill
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        float sum = 0;
        for (int term = 0; term < kTerms; ++term)
            sum = sum * x[i] + terms[term];
        y[i] = sum;
    }
}

void run_polynomial()
{
    const int count = 1 << 25;
    float *coefficients, *x, *y;
    cudaMalloc(&coefficients, kTerms * sizeof(float));
    cudaMalloc(&x, count * sizeof(float));
    cudaMalloc(&y, count * sizeof(float));
    evaluate<<<1056, 256>>>(coefficients, x, y, count);
}
