// A small launch does not show how a large one uses the array.
int roundUp(int a) { int r = 32; if (a > 32) while (r < a) r <<= 1; return r; }

__global__ void total(float *out, const float *in) {
  __shared__ float ofWarps[32];
  float sum = in[threadIdx.x];
  for (int step = 16; step > 0; step /= 2)
    sum += __shfl_xor_sync(~0u, sum, step);
  if (threadIdx.x % 32 == 0)
    ofWarps[threadIdx.x / 32] = sum;
  __syncthreads();
  sum = threadIdx.x < blockDim.x / 32 ? ofWarps[threadIdx.x] : 0;
  for (int step = 16; step > 0; step /= 2)
    sum += __shfl_xor_sync(~0u, sum, step);
  if (threadIdx.x == 0)
    *out = sum;
}
void runTotal(float *out, const float *in, int n) { total<<<1, roundUp(n)>>>(out, in); }

__global__ void twice(float *out, const float *in) {
  __shared__ float staged[1024]; // expect: single-use-shared
  staged[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = 2 * staged[threadIdx.x];
}
void runTwice(float *out, const float *in, int n) { twice<<<1, roundUp(n)>>>(out, in); }

__global__ void rescale(float *out, const float *in, int n) {
  extern __shared__ float kept[];
  float most = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    most = max(most, kept[i] = expf(in[i]));
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    out[i] = kept[i] / most;
}
void runRescale(float *out, const float *in, int n) { rescale<<<1, min(n, 1024), n * sizeof(float)>>>(out, in, n); }

__global__ void rescaleFixed(float *out, const float *in, int n) {
  __shared__ float kept[4096];
  float most = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    most = max(most, kept[i] = expf(in[i]));
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    out[i] = kept[i] / most;
}
void runRescaleFixed(float *out, const float *in, int n) { rescaleFixed<<<1, 1024>>>(out, in, n); }

__global__ void rescaleRagged(float *out, const float *in, int n) {
  extern __shared__ float kept[];
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    kept[i] = expf(in[i]);
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    out[i] = kept[i] / n;
}
void runRescaleRagged(float *out, const float *in, int n) {
  rescaleRagged<<<1, n % 32 ? 1024 : min(n, 1024), n * sizeof(float)>>>(out, in, n);
}
