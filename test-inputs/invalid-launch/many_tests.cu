// A launch keeps its doubt where the tests before it are too many to keep.
#define TEST() if (n % (__COUNTER__ + 2) == 1) return;
#define TEN(X) X() X() X() X() X() X() X() X() X() X()
#define TWENTY() TEN(TEST) TEN(TEST)
#define TIMES_TEN(X) X() X() X() X() X() X() X() X() X() X()
#define TWO_HUNDRED() TIMES_TEN(TWENTY)

__global__ void touch(float *data) { data[threadIdx.x] = 0; }

void launch(float *data, int n) {
  TWO_HUNDRED() TWO_HUNDRED() TWO_HUNDRED() TWO_HUNDRED() TWO_HUNDRED() TWO_HUNDRED() TWO_HUNDRED() TWO_HUNDRED()
  cudaDeviceProp gpu;
  cudaGetDeviceProperties(&gpu, 0);
  if (gpu.maxThreadsPerBlock >= 2048)
    touch<<<1, 2048>>>(data);
}
