// The test is on a value that the whole warp shares.
__global__ void scaled(float *data) {
  float own = data[threadIdx.x], largest = own;
  for (int distance = 16; distance > 0; distance /= 2)
    largest = fmaxf(largest, __shfl_xor_sync(0xffffffff, largest, distance));
  if (largest > 1)
    own -= __shfl_sync(0xffffffff, own, 0);
  __syncthreads();
  data[threadIdx.x] = own;
}

void launch(float *data) { scaled<<<1, 128>>>(data); }
