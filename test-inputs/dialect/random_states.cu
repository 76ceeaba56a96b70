// cuRAND's states, whose sizes decide the addresses in an array of them.
#include <curand_kernel.h>

template <class State, int Size, int Alignment> constexpr bool kHas = sizeof(State) == Size && alignof(State) == Alignment;

__global__ void draw(float *out, unsigned long long seed) {
  static_assert(kHas<curandState, 48, 8> && kHas<curandStateMRG32k3a, 48, 8> && kHas<curandStatePhilox4_32_10, 64, 16>, "");
  static_assert(kHas<curandStateSobol32, 140, 4> && kHas<curandStateScrambledSobol32, 140, 4>, "");
  static_assert(kHas<curandStateSobol64, 536, 8> && kHas<curandStateScrambledSobol64, 536, 8>, "");
  static_assert(kHas<curandStateMtgp32, 4112, 8>, "");
  curandStatePhilox4_32_10_t state;
  curand_init(seed, threadIdx.x, 0, &state);
  out[threadIdx.x] = curand_uniform(&state);
}

void run(float *out) { draw<<<1, 64>>>(out, 1); }
