// Correct: an atomic AND with zero sets the word, whatever it held.
__global__ void clearedByAtomicAnd(int *g) {
  __shared__ unsigned s;
  int t = threadIdx.x;
  atomicAnd(&s, 0u);
  __syncthreads();
  atomicOr(&s, 1u << (t & 31));
  __syncthreads();
  g[t] = s;
}

void launchClearedByAtomicAnd(int *g) { clearedByAtomicAnd<<<1, 64>>>(g); }
