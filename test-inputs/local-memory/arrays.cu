// Local arrays whose index is not a constant in the source.
__global__ void picked(const int *kinds, const float *values, float4 *out) {
  float sums[4] = {}; // expect: local-memory
  for (int i = threadIdx.x; i < 65536; i += 256)
    sums[kinds[i]] += values[i];
  out[threadIdx.x] = make_float4(sums[0], sums[1], sums[2], sums[3]);
}

__global__ void masked(const int *kinds, const float *values, float4 *out) {
  float sums[4] = {};
  for (int i = threadIdx.x; i < 65536; i += 256)
    sums[kinds[i] & 3] += values[i];
  out[threadIdx.x] = make_float4(sums[0], sums[1], sums[2], sums[3]);
}

__global__ void unrolled(const float *values, float4 *out) {
  float sums[4] = {};
  for (int i = threadIdx.x; i < 65536; i += 256)
#pragma unroll
    for (int k = 0; k < 4; ++k)
      sums[k] += values[k * 65536 + i];
  out[threadIdx.x] = make_float4(sums[0], sums[1], sums[2], sums[3]);
}

__global__ void stack(const int *children, int *out) {
  int pending[8] = {}, top = 1, visited = 0;
  while (top > 0 && top < 8) {
    const int next = children[pending[--top] + threadIdx.x];
    if (++visited, next > 0)
      pending[top++] = next;
  }
  out[threadIdx.x] = visited;
}

__global__ void table(const int *kinds, int *out) {
  int counts[64] = {};
  for (int i = threadIdx.x; i < 65536; i += 256)
    ++counts[kinds[i] & 63];
  out[threadIdx.x] = counts[kinds[threadIdx.x] & 63];
}

void launch(const int *kinds, const float *values, float4 *sums, int *out) {
  picked<<<1, 256>>>(kinds, values, sums);
  masked<<<1, 256>>>(kinds, values, sums);
  unrolled<<<1, 256>>>(values, sums);
  stack<<<1, 256>>>(kinds, out);
  table<<<1, 256>>>(kinds, out);
}
