// Correct: the launch picks the global scratch space, so it needs no shared memory.
struct Args {
  int *g;
  bool stage = true;
};
__global__ void pointerIsSharedOrGlobal(Args a) {
  extern __shared__ int s[];
  int t = threadIdx.x;
  int *p = a.stage ? s : a.g + 100;
  p[t] = a.g[t];
  __syncthreads();
  a.g[t] = p[63 - t];
}

void launchPointerIsSharedOrGlobal(int *g) {
  Args a;
  a.g = g;
  a.stage = false;
  pointerIsSharedOrGlobal<<<1, 64>>>(a);
}
