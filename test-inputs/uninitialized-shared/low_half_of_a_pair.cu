// Correct: only the half that was written is used.
#include <cuda_fp16.h>
__global__ void lowHalfOfAPair(const __half *in, __half *out) {
  __shared__ __half2 s[64];
  int t = threadIdx.x;
  s[t].x = in[t];
  __syncthreads();
  out[t] = __low2half(s[63 - t]);
}

void launchLowHalfOfAPair(__half *g, __half *o) { lowHalfOfAPair<<<1, 64>>>(g, o); }
