// Correct: a volatile flag and two fences hand the value from one warp to another.
__global__ void flagIsVolatileBool(const float *in, float *out) {
  __shared__ float value;
  __shared__ volatile bool ready;
  if (threadIdx.x == 0)
    ready = 0;
  __syncthreads();
  if (threadIdx.x == 0) {
    value = in[0];
    __threadfence_block();
    ready = true;
  }
  if (threadIdx.x == 32) {
    while (!ready) {
    }
    __threadfence_block();
    out[0] = value;
  }
}

void launchFlagIsVolatileBool(const float *in, float *out) { flagIsVolatileBool<<<1, 64>>>(in, out); }
