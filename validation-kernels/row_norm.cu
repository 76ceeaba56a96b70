// Divides each row by its length. One thread adds up the squares.
constexpr int kWidth = 4096;

__global__ void normalise(const float *in, float *out) {
  __shared__ float scale;
  const float *row = in + blockIdx.x * kWidth;
  if (threadIdx.x == 0) {
    float sum = 0;
    for (int i = 0; i < kWidth; ++i)
      sum += row[i] * row[i]; // expect: serial-reduction
    scale = rsqrtf(sum + 1e-6f);
  }
  __syncthreads();
  for (int i = threadIdx.x; i < kWidth; i += blockDim.x)
    out[blockIdx.x * kWidth + i] = row[i] * scale;
}

void launch(const float *in, float *out) { normalise<<<2048, 256>>>(in, out); }
