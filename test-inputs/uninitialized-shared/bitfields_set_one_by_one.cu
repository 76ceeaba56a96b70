// Correct: both fields are written before either is read.
struct Flags {
  unsigned a : 4, b : 28;
};
__global__ void bitfieldsSetOneByOne(int *g) {
  __shared__ Flags s[64];
  int t = threadIdx.x;
  s[t].a = t & 15;
  s[t].b = g[t];
  __syncthreads();
  g[t] = s[63 - t].a + s[63 - t].b;
}

void launchBitfieldsSetOneByOne(int *g) { bitfieldsSetOneByOne<<<1, 64>>>(g); }
