// Race: no barrier stands between the write of an element and its read by another warp.
// The assembly traps only for a thread past 255.
__global__ void raceAfterGuardedTrap(const float *in, float *out) {
  __shared__ float values[256];
  const unsigned t = threadIdx.x;
  asm volatile("{ .reg .pred p; setp.gt.u32 p, %0, 255; @p trap; }" ::"r"(t));
  values[t] = in[t];
  out[t] = values[255 - t]; // expect: shared-race
}

void launchRaceAfterGuardedTrap(const float *in, float *out) { raceAfterGuardedTrap<<<1, 256>>>(in, out); }
