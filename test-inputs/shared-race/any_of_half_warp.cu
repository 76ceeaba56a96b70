// Correct: only the half of the warp that holds lane 3 sees the vote succeed, and it alone writes.
__global__ void anyOfHalfWarp(const float *in, float *out) {
  __shared__ float chosen[16];
  const unsigned lane = threadIdx.x;
  const unsigned members = 0xffffu << (lane & 16);
  if (__any_sync(members, lane == 3))
    chosen[lane % 16] = in[lane];
  __syncwarp();
  out[lane] = chosen[15 - lane % 16];
}

void launchAnyOfHalfWarp(const float *in, float *out) { anyOfHalfWarp<<<1, 32>>>(in, out); }
