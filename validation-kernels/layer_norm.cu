// Normalises rows of 256. The squares were staged for a variance that is now taken from an argument.
constexpr int kWidth = 256;

__global__ void normalise(const float *in, const float *variance, float *out)
{
    __shared__ float squares[kWidth]; // expect: unused-result
    const float x = in[blockIdx.x * kWidth + threadIdx.x];
    squares[threadIdx.x] = x * x;
    out[blockIdx.x * kWidth + threadIdx.x] = x * rsqrtf(variance[blockIdx.x] + 1e-5f);
}

void run_normalise()
{
    const int rows = 1 << 15;
    float *in, *variance, *out;
    cudaMalloc(&in, rows * kWidth * sizeof(float));
    cudaMalloc(&variance, rows * sizeof(float));
    cudaMalloc(&out, rows * kWidth * sizeof(float));
    normalise<<<rows, kWidth>>>(in, variance, out);
}
