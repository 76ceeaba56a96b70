// Macros and small templates that cudalint's other headers share.
#pragma once

// Template parameters in these headers are never single capitals, since programs define macros such as N and T.

#define CUDALINT_DEVICE __device__ inline
#define CUDALINT_ANYWHERE __host__ __device__ inline
// Left undefined on purpose: to the simulator, its result is an unknown value and the call has no effect.
#define CUDALINT_UNKNOWN __host__ __device__ __attribute__((const))
// Left undefined on purpose: to the simulator, the call is an effect and the pointers it is given escape.
#define CUDALINT_OPAQUE __host__ __device__

CUDALINT_UNKNOWN unsigned __cudalint_unknown_word(unsigned, unsigned = 0, unsigned = 0);
CUDALINT_OPAQUE unsigned __cudalint_exchange_word(const volatile void *storage, unsigned word);
CUDALINT_OPAQUE void __cudalint_write_surface(unsigned long long surface, unsigned texelAndPlace);

namespace __cudalint {

template <class Ty> struct Identity {
  typedef Ty type;
};

template <bool Condition, class IfTrue, class IfFalse> struct Choose : Identity<IfTrue> {};
template <class IfTrue, class IfFalse> struct Choose<false, IfTrue, IfFalse> : Identity<IfFalse> {};

template <class To, class From> CUDALINT_ANYWHERE To bitCast(const From &from) { return __builtin_bit_cast(To, from); }

// Recursion instead of a loop gives constant offsets, so the value can stay in registers.
template <unsigned Remaining> struct Words {
  template <class Function> static CUDALINT_DEVICE void map(char *bytes, Function function) {
    constexpr unsigned size = Remaining < 4 ? Remaining : 4;
    unsigned word = 0;
    __builtin_memcpy(&word, bytes, size);
    word = function(word);
    __builtin_memcpy(bytes, &word, size);
    Words<Remaining - size>::map(bytes + size, function);
  }
};
template <> struct Words<0> {
  template <class Function> static CUDALINT_DEVICE void map(char *, Function) {}
};

template <class Ty, class Function> CUDALINT_DEVICE Ty mapWords(Ty value, Function function) {
  Words<sizeof(Ty)>::map((char *)&value, function);
  return value;
}

// An unknown value of any type that still depends on `seed`, so that the work behind `seed` stays live.
template <class Ty> CUDALINT_DEVICE Ty unknownFrom(unsigned seed) {
  return mapWords(Ty(), [&](unsigned) { return seed = __cudalint_unknown_word(seed); });
}

// What a thread gets back from a collective that works in `storage`.
template <class Ty> CUDALINT_DEVICE Ty exchange(const volatile void *storage, Ty value) {
  return mapWords(value, [=](unsigned word) { return __cudalint_exchange_word(storage, word); });
}

CUDALINT_DEVICE unsigned hashOf() { return 0; }
template <class First, class... Rest> CUDALINT_DEVICE unsigned hashOf(First first, Rest... rest) {
  unsigned hash = hashOf(rest...);
  mapWords(first, [&](unsigned word) { return hash = __cudalint_unknown_word(hash, word); });
  return hash;
}

CUDALINT_DEVICE unsigned threadRank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
CUDALINT_DEVICE unsigned blockSize() { return blockDim.x * blockDim.y * blockDim.z; }
CUDALINT_DEVICE unsigned lane() { return threadRank() % 32; }

// The lanes of this thread's aligned group of `size` threads.
CUDALINT_DEVICE unsigned tileMask(unsigned size) {
  return size >= 32 ? ~0u : ((1u << size) - 1) << (lane() / size * size);
}

} // namespace __cudalint

// Declares a function whose arguments tell the linter nothing. They are taken by value, so that the variables which
// also size a launch do not seem to change.
// It has a body because a template that is used with a local type must have one.
#define CUDALINT_ANY_ARGUMENTS(Result, name)                                                                           \
  template <class... Args> __host__ __device__ Result name(Args... args) {                                             \
    unsigned escaped[] = {__cudalint_exchange_word(nullptr, 0), __cudalint_exchange_word(&args, 0)...};                \
    return {};                                                                                                         \
  }

namespace __cudalint {
// The same for whole lists of host functions, at the cost of one variable each: `extern Call<Result> first, second;`.
template <class Result> struct Call {
  template <class... Args> Result operator()(Args...) const { return {}; }
};
} // namespace __cudalint
