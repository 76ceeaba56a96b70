// Loops that one thread runs.
__global__ void largest(const float *in, float *out) {
  if (threadIdx.x == 0) {
    float best = 0;
    for (int i = 0; i < 4096; ++i)
      best = fmaxf(best, in[blockIdx.x * 4096 + i]); // expect: serial-reduction
    out[blockIdx.x] = best;
  }
}

__global__ void partialSums(const float *in, float *out) {
  if (threadIdx.x == 0) {
    float sum = 0;
    for (int i = 0; i < 8; ++i)
      sum += in[blockIdx.x * 8 + i];
    out[blockIdx.x] = sum;
  }
}

__global__ void oneThreadBlock(const float *in, float *out) {
  float sum = 0;
  for (int i = 0; i < 4096; ++i)
    sum += in[blockIdx.x * 4096 + i];
  out[blockIdx.x] = sum;
}

__global__ void recurrence(const float *in, float *out) {
  if (threadIdx.x == 0) {
    float state = 0;
    for (int i = 0; i < 4096; ++i)
      state = tanhf(state + in[blockIdx.x * 4096 + i]);
    out[blockIdx.x] = state;
  }
}

void launch(const float *in, float *out) {
  largest<<<64, 256>>>(in, out);
  partialSums<<<64, 256>>>(in, out);
  oneThreadBlock<<<64, 1>>>(in, out);
  recurrence<<<64, 256>>>(in, out);
}
