// The narrow tile has the worse conflict, but overruns its buffer, so the conflict is shown in the wide one.
template <int Width, int Stride> __global__ void spread(const float *in, float *out, int passes) {
  __shared__ float tile[Width];
  for (int pass = 0; pass < passes; ++pass) {
    tile[threadIdx.x * Stride] = in[pass * 32 + threadIdx.x]; // expect: bank-conflict ways=8
    __syncthreads();
    out[pass * 32 + threadIdx.x] = tile[0];
    __syncthreads();
  }
}

void run(const float *in, float *out, int passes) {
  spread<64, 16><<<1, 32>>>(in, out, passes);
  spread<256, 8><<<1, 32>>>(in, out, passes);
}
