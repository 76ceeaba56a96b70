// Indices past 2^31 at sizes that are stated, admitted and unbounded.
#include <cassert>

__global__ void stated(char *rows, int width) {
  const int row = blockIdx.x;
  (rows + row * width)[threadIdx.x] = 0; // expect: index-overflow
}

__global__ void admitted(char *rows, int width) {
  const int row = blockIdx.x;
  (rows + row * width)[threadIdx.x] = 0; // expect: index-overflow
}

__global__ void unbounded(char *rows, int width) {
  const int row = blockIdx.x;
  (rows + row * width)[threadIdx.x] = 0;
}

__global__ void fits(char *rows, int width) {
  const int row = blockIdx.x;
  (rows + row * width)[threadIdx.x] = 0;
}

__global__ void hashed(const char *table, char *out) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = table[i * 2654435761u >> 20];
}

void launch(char *rows, char *out, int count, int width) {
  stated<<<100000, 256>>>(rows, 65536);
  unbounded<<<count, 256>>>(rows, width);
  fits<<<32768, 256>>>(rows, 65536);
  hashed<<<1024, 256>>>(rows, out);
}

void launchChecked(char *rows, int count) {
  assert(count <= 100000);
  admitted<<<count, 256>>>(rows, 65536);
}
