// Atomics on one address that cost little, or that cannot be combined.
__global__ void doubles(const double *in, double *total) {
  atomicAdd(total, in[blockIdx.x * 256 + threadIdx.x]); // expect: atomic-contention
}

__global__ void aggregated(const int *in, int *total) { atomicAdd(total, in[blockIdx.x * 256 + threadIdx.x]); }

__global__ void ticket(float *next, float *out) { out[blockIdx.x * 256 + threadIdx.x] = atomicAdd(next, 1.0f); }

__global__ void rare(const float *in, float *total) {
  const float x = in[blockIdx.x * 256 + threadIdx.x];
  if (x > 1e6f)
    atomicAdd(total, x);
}

__global__ void spread(const float *in, float *totals) {
  atomicAdd(totals + threadIdx.x, in[blockIdx.x * 256 + threadIdx.x]);
}

void launch(double *wide, int *whole, float *a, float *b) {
  doubles<<<4096, 256>>>(wide + 1, wide);
  aggregated<<<4096, 256>>>(whole + 1, whole);
  ticket<<<4096, 256>>>(a, b);
  rare<<<4096, 256>>>(a, b);
  spread<<<4096, 256>>>(a, b);
}
