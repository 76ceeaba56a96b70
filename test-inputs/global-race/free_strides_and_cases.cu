// The caller chooses the strides and the case, so no value of theirs is held against the kernel.
__device__ float kScales[2];

__global__ void strided(float *out, int heads, int width, int rowStride, int headStride, int step, int mode) {
  for (int head = threadIdx.y; head < heads; head += blockDim.y)
    for (int i = threadIdx.x; i < width; i += blockDim.x)
      out[blockIdx.x * rowStride + head * headStride + i * step] = kScales[mode] + head + i;
}

void launch(float *out, int rows, int heads, int width, int rowStride, int headStride, int step, int mode) {
  strided<<<rows, dim3(32, 8)>>>(out, heads, width, rowStride, headStride, step, mode);
}
