// cuRAND's generators for kernels: a draw is an unknown value that also changes the state.
#pragma once

#include "curand.h"

#define CURAND_KERNEL_H_

#define CUDALINT_CURAND_STATE(Name, Word, words)                                                                       \
  struct curandState##Name {                                                                                           \
    Word __words[words];                                                                                               \
  };                                                                                                                   \
  typedef curandState##Name curandState##Name##_t;
CUDALINT_CURAND_STATE(XORWOW, unsigned long long, 6)
CUDALINT_CURAND_STATE(MRG32k3a, unsigned long long, 6)
CUDALINT_CURAND_STATE(Sobol32, unsigned, 35)
CUDALINT_CURAND_STATE(ScrambledSobol32, unsigned, 35)
CUDALINT_CURAND_STATE(Sobol64, unsigned long long, 67)
CUDALINT_CURAND_STATE(ScrambledSobol64, unsigned long long, 67)
CUDALINT_CURAND_STATE(Mtgp32, unsigned long long, 514)
struct alignas(16) curandStatePhilox4_32_10 {
  unsigned __words[16];
};
typedef curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;
typedef curandStateXORWOW curandState, curandState_t;

template <class State>
CUDALINT_DEVICE void curand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset,
                                 State *state) {
  *state = __cudalint::unknownFrom<State>(__cudalint::hashOf(seed, sequence, offset));
}
template <class Word, class State>
CUDALINT_DEVICE void curand_init(Word *directions, unsigned long long offset, State *state) {
  curand_init(*directions, 0, offset, state);
}
template <class Word, class State>
CUDALINT_DEVICE void curand_init(Word *directions, unsigned long long scramble, unsigned long long offset,
                                 State *state) {
  curand_init(*directions, scramble, offset, state);
}

#define CUDALINT_CURAND_DRAW(Result, name)                                                                             \
  template <class State, class... Args> CUDALINT_DEVICE Result name(State *state, Args... parameters) {                \
    state->__words[0] = __cudalint::hashOf(state->__words[0], parameters...);                                          \
    return __cudalint::unknownFrom<Result>(state->__words[0]);                                                         \
  }
#define CUDALINT_CURAND_DISTRIBUTION(name)                                                                             \
  CUDALINT_CURAND_DRAW(float, name)                                                                                    \
  CUDALINT_CURAND_DRAW(float2, name##2)                                                                                \
  CUDALINT_CURAND_DRAW(float4, name##4)                                                                                \
  CUDALINT_CURAND_DRAW(double, name##_double)                                                                          \
  CUDALINT_CURAND_DRAW(double2, name##2_double)                                                                        \
  CUDALINT_CURAND_DRAW(double4, name##4_double)
CUDALINT_CURAND_DRAW(unsigned, curand)
CUDALINT_CURAND_DRAW(uint4, curand4)
CUDALINT_CURAND_DRAW(unsigned, curand_poisson)
CUDALINT_CURAND_DRAW(uint4, curand_poisson4)
CUDALINT_CURAND_DISTRIBUTION(curand_uniform)
CUDALINT_CURAND_DISTRIBUTION(curand_normal)
CUDALINT_CURAND_DISTRIBUTION(curand_log_normal)

template <class State> CUDALINT_DEVICE void skipahead(unsigned long long count, State *state) { curand(state, count); }
template <class State> CUDALINT_DEVICE void skipahead_sequence(unsigned long long count, State *state) {
  curand(state, count);
}
