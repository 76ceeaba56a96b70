// Correct: the host replaces the default before the launch.
__constant__ int count = 1024;
__global__ void constantDefaultReplacedByHost(int *g) {
  __shared__ int s[64];
  int t = threadIdx.x;
  if (t < count)
    s[t] = g[t];
  __syncthreads();
  g[t] = s[t & 31];
}

void launchConstantDefaultReplacedByHost(int *g) {
  int n = 64;
  cudaMemcpyToSymbol(count, &n, sizeof n);
  constantDefaultReplacedByHost<<<1, 128>>>(g);
}
