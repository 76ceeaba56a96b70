// The host code keeps one of the counts small.
#include <cassert>

__global__ void few(const float *parts, float *out, int count) {
  if (threadIdx.x == 0)
    for (int i = 0; i < count; ++i)
      out[blockIdx.x] += parts[blockIdx.x * count + i];
}

__global__ void many(const float *parts, float *out, int count) {
  if (threadIdx.x == 0)
    for (int i = 0; i < count; ++i)
      out[blockIdx.x] += parts[blockIdx.x * count + i]; // expect: serial-reduction
}

void launch(const float *parts, float *out, int splits, int width) {
  assert(splits <= 8 && width <= 4096);
  few<<<64, 128>>>(parts, out, splits);
  many<<<64, 128>>>(parts, out, width);
}
