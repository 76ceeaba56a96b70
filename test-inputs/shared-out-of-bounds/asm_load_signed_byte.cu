// Correct: ld.s8 extends the sign into its 32-bit register, so the step is -1 or 1.
__global__ void asmLoadSignedByte(const float *in, float *out) {
  __shared__ float values[32];
  __shared__ signed char steps[32];
  values[threadIdx.x] = in[threadIdx.x];
  steps[threadIdx.x] = threadIdx.x % 2 ? -1 : 1;
  __syncthreads();
  int step;
  const unsigned address = __cvta_generic_to_shared(&steps[threadIdx.x]);
  asm volatile("ld.shared.s8 %0, [%1];" : "=r"(step) : "r"(address) : "memory");
  out[threadIdx.x] = values[static_cast<int>(threadIdx.x) + step];
}

void launchAsmLoadSignedByte(const float *in, float *out) { asmLoadSignedByte<<<1, 32>>>(in, out); }
