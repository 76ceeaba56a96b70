// Correct: the immediate is -4, so each thread but the first reads its left neighbour.
__global__ void asmNegativeOffset(const float *in, float *out) {
  __shared__ float values[32];
  values[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  const unsigned address = __cvta_generic_to_shared(&values[threadIdx.x]);
  float left = 0;
  if (threadIdx.x > 0)
    asm volatile("ld.shared.f32 %0, [%1+%2];" : "=f"(left) : "r"(address), "n"(-4) : "memory");
  out[threadIdx.x] = left + values[threadIdx.x];
}

void launchAsmNegativeOffset(const float *in, float *out) { asmNegativeOffset<<<1, 32>>>(in, out); }
