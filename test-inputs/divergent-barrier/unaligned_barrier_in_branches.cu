// Correct: without .aligned, threads may meet at one barrier from different instructions.
__global__ void unalignedBarrierInBranches(const float *in, float *out) {
  __shared__ float values[32];
  if (threadIdx.x < 32) {
    values[threadIdx.x] = in[threadIdx.x];
    asm volatile("barrier.sync 0;" ::: "memory");
  } else {
    asm volatile("barrier.sync 0;" ::: "memory");
    out[threadIdx.x] = values[threadIdx.x % 32];
  }
}

void launchUnalignedBarrierInBranches(const float *in, float *out) { unalignedBarrierInBranches<<<1, 256>>>(in, out); }
