// Looks up one row of a table for each token. The tokens are indices, so their random values must stay in range.
constexpr int kWidth = 128;

__global__ void embed(const int *tokens, const float *table, float *__restrict__ out, float scale)
{
    __shared__ float row[kWidth]; // expect: single-use-shared
    row[threadIdx.x] = table[tokens[blockIdx.x] * kWidth + threadIdx.x];
    __syncthreads();
    out[blockIdx.x * kWidth + threadIdx.x] = scale * row[threadIdx.x];
}

void run_embedding()
{
    const int count = 1 << 16, vocabulary = 32000;
    int *tokens;
    float *table, *out;
    cudaMalloc(&tokens, count * sizeof(int));
    cudaMalloc(&table, vocabulary * kWidth * sizeof(float));
    cudaMalloc(&out, count * kWidth * sizeof(float));
    embed<<<count, kWidth>>>(tokens, table, out, 11.3f);
}
