// Correct: the second statement of the assembly is a block barrier.
__global__ void asmMembarThenBarrier(const float *in, float *out) {
  __shared__ float values[256];
  values[threadIdx.x] = in[threadIdx.x];
  asm volatile("membar.cta;\n\tbar.sync 0;" ::: "memory");
  out[threadIdx.x] = values[255 - threadIdx.x];
}

void launchAsmMembarThenBarrier(const float *in, float *out) { asmMembarThenBarrier<<<1, 256>>>(in, out); }
