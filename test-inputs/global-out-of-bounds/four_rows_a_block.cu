// The grid is rounded up to four rows, and only one kernel tests its row.
__global__ void unguarded(float *x) { x[blockIdx.x * 128 + threadIdx.x] = 0; } // expect: global-out-of-bounds

__global__ void guarded(float *x, int rows) {
  if (blockIdx.x * 4 + threadIdx.x / 32 < rows)
    x[blockIdx.x * 128 + threadIdx.x] = 0;
}

float *zeros(int rows) {
  float *x;
  cudaMalloc(&x, rows * 32 * sizeof(float));
  unguarded<<<(rows + 3) / 4, 128>>>(x);
  guarded<<<(rows + 3) / 4, 128>>>(x, rows);
  return x;
}
