// Correct: each half of the warp ballots under its own mask, so a rank is below 16.
__global__ void ballotOfHalfWarp(const float *in, float *out) {
  __shared__ float packed[2][16];
  const unsigned lane = threadIdx.x, half = lane / 16;
  const unsigned members = 0xffffu << (16 * half);
  const unsigned votes = __ballot_sync(members, true);
  const unsigned rank = __popc(votes & ((1u << lane) - 1));
  packed[half][rank] = in[lane];
  __syncwarp();
  out[lane] = packed[half][15 - lane % 16];
}

void launchBallotOfHalfWarp(const float *in, float *out) { ballotOfHalfWarp<<<1, 32>>>(in, out); }
