// Correct: the assembly traps only for a thread past 255, so every thread goes on to fill its element.
__global__ void asmGuardedTrap(const float *in, float *out) {
  __shared__ float values[256];
  if (threadIdx.x >= 128)
    asm volatile("{ .reg .pred p; setp.gt.u32 p, %0, 255; @p trap; }" ::"r"(threadIdx.x));
  values[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = values[255 - threadIdx.x];
}

void launchAsmGuardedTrap(const float *in, float *out) { asmGuardedTrap<<<1, 256>>>(in, out); }
