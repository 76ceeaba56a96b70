// Correct: every member is written, and only padding is not.
struct P {
  char tag;
  double v;
};
__global__ void structWithPaddingCopiedOut(P *g) {
  __shared__ P s[64];
  int t = threadIdx.x;
  s[t].tag = t;
  s[t].v = t * 2.0;
  __syncthreads();
  g[t] = s[63 - t];
}

void launchStructWithPaddingCopiedOut(P *g) { structWithPaddingCopiedOut<<<1, 64>>>(g); }
