// The intrinsics of recent toolkits that Clang does not declare, most of them as unknown values.
#pragma once

// Templates, so that a toolkit which does declare one of these takes precedence.
#define CUDALINT_DPX_TYPE(Ty, suffix, side)                                                                            \
  template <int = 0> CUDALINT_UNKNOWN Ty __vi##side##3_##suffix(Ty, Ty, Ty);                                           \
  template <int = 0> CUDALINT_UNKNOWN Ty __viadd##side##_##suffix(Ty, Ty, Ty);
#define CUDALINT_DPX_RELU(Ty, suffix, side)                                                                            \
  CUDALINT_DPX_TYPE(Ty, suffix##_relu, side)                                                                           \
  template <int = 0> CUDALINT_UNKNOWN Ty __vi##side##_##suffix##_relu(Ty, Ty);
#define CUDALINT_DPX_WITH_WINNERS(Ty, suffix, side)                                                                    \
  CUDALINT_DPX_TYPE(Ty, suffix, side)                                                                                  \
  template <class... Flag> CUDALINT_DEVICE Ty __vib##side##_##suffix(Ty a, Ty b, Flag *...firstWins) {                 \
    unsigned result = __cudalint_unknown_word(a, b);                                                                   \
    bool assigned[] = {(*firstWins = __cudalint_unknown_word(result))...};                                             \
    return result;                                                                                                     \
  }
#define CUDALINT_DPX(side)                                                                                             \
  CUDALINT_DPX_WITH_WINNERS(int, s32, side)                                                                            \
  CUDALINT_DPX_WITH_WINNERS(unsigned, u32, side)                                                                       \
  CUDALINT_DPX_WITH_WINNERS(unsigned, s16x2, side)                                                                     \
  CUDALINT_DPX_WITH_WINNERS(unsigned, u16x2, side)                                                                     \
  CUDALINT_DPX_RELU(int, s32, side)                                                                                    \
  CUDALINT_DPX_RELU(unsigned, s16x2, side)

CUDALINT_DPX(min)
CUDALINT_DPX(max)

#define CUDALINT_PAIR_ARITHMETIC(rounding)                                                                             \
  template <int = 0> CUDALINT_DEVICE float2 __fadd2_##rounding(float2 a, float2 b) { return {a.x + b.x, a.y + b.y}; }  \
  template <int = 0> CUDALINT_DEVICE float2 __fmul2_##rounding(float2 a, float2 b) { return {a.x * b.x, a.y * b.y}; }  \
  template <int = 0> CUDALINT_DEVICE float2 __ffma2_##rounding(float2 a, float2 b, float2 c) {                         \
    return {a.x * b.x + c.x, a.y * b.y + c.y};                                                                         \
  }
CUDALINT_PAIR_ARITHMETIC(rn)
CUDALINT_PAIR_ARITHMETIC(rz)
CUDALINT_PAIR_ARITHMETIC(rd)
CUDALINT_PAIR_ARITHMETIC(ru)

template <int = 0> __device__ __attribute__((const)) float __tanhf(float);
template <int = 0> CUDALINT_ANYWHERE unsigned short __nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
template <int = 0> CUDALINT_ANYWHERE unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
template <int = 0> CUDALINT_ANYWHERE unsigned long long __nv_bswap64(unsigned long long x) {
  return __builtin_bswap64(x);
}
