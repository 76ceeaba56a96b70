// The squared error between two vectors. Every thread adds its own term to the total.
__global__ void squaredError(const float *found, const float *wanted, float *total, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    const float error = found[i] - wanted[i];
    atomicAdd(total, error * error); // expect: atomic-contention
  }
}

void launch(const float *found, const float *wanted, float *total) {
  squaredError<<<4096, 256>>>(found, wanted, total, 4096 * 256);
}
