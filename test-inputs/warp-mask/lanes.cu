// What the lanes do that a mask names and that do not come.
__global__ void othersWait(float *data) {
  float x = data[threadIdx.x];
  if (threadIdx.x < 16)
    x += __shfl_down_sync(0xffffffff, x, 8); // expect: warp-mask
  __syncthreads();
  data[threadIdx.x] = x;
}

__global__ void othersHaveExited(float *data) {
  if (threadIdx.x >= 16)
    return;
  data[threadIdx.x] = __shfl_xor_sync(0xffffffff, data[threadIdx.x], 8);
}

__global__ void maskFromBallot(float *data) {
  float x = data[threadIdx.x];
  const unsigned mask = __ballot_sync(0xffffffff, threadIdx.x < 20);
  if (threadIdx.x < 20)
    x += __shfl_sync(mask, x, 0);
  __syncthreads();
  data[threadIdx.x] = x;
}

__global__ void bothSidesShuffle(float *data) {
  float x = data[threadIdx.x];
  if (threadIdx.x % 2)
    x = __shfl_sync(0xffffffff, x, 0);
  else
    x = 2 * __shfl_sync(0xffffffff, x + 1, 1);
  __syncthreads();
  data[threadIdx.x] = x;
}

void launch(float *data) {
  othersWait<<<1, 32>>>(data);
  othersHaveExited<<<1, 32>>>(data);
  maskFromBallot<<<1, 32>>>(data);
  bothSidesShuffle<<<1, 32>>>(data);
}
