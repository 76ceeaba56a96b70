// Race: no barrier stands between the write of an element and its read by another warp.
// The assembly is only a comment.
__global__ void raceBesideAsmComment(const float *in, float *out) {
  __shared__ float values[256];
  const unsigned t = threadIdx.x;
  values[t] = in[t];
  asm volatile("// compiler barrier" ::: "memory");
  out[t] = values[255 - t]; // expect: shared-race
}

void launchRaceBesideAsmComment(const float *in, float *out) { raceBesideAsmComment<<<1, 256>>>(in, out); }
