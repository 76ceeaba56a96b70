// Macros that define a 16-bit floating-point type and its pair, for cuda_fp16.h and cuda_bf16.h to share.
#pragma once
// The formatter reads runs of macros as one expression, and never settles on a layout for them.
// clang-format off

// Conversions and arithmetic end in undefined functions, so their results are unknown values with no effect,
// while moving, packing and shuffling stay exact. Throughout, `name` is the type as function names spell it.

#define CUDALINT_F16_EACH_INTEGER(apply, ...)                                                                          \
  apply(short, __VA_ARGS__) apply(unsigned short, __VA_ARGS__) apply(int, __VA_ARGS__) apply(unsigned, __VA_ARGS__)    \
      apply(long, __VA_ARGS__) apply(unsigned long, __VA_ARGS__) apply(long long, __VA_ARGS__)                         \
          apply(unsigned long long, __VA_ARGS__)

#define CUDALINT_F16_TO(To, Half, name)                                                                                \
  __host__ __device__ operator To() const { return (To)__cudalint_##name##_to_float(__x); }
#define CUDALINT_F16_BOTH_WAYS(Other, Half, name)                                                                      \
  CUDALINT_F16_FROM(Other, Half, name)                                                                                 \
  CUDALINT_F16_TO(Other, Half, name)
#define CUDALINT_F16_FROM(From, Half, name)                                                                            \
  __host__ __device__ Half(From value) : __x(__cudalint_float_to_##name(value)) {}                                     \
  __host__ __device__ Half &operator=(From value) { return *this = Half(value); }

#define CUDALINT_F16_CONVERSIONS(Half, name)                                                                           \
  CUDALINT_F16_EACH_INTEGER(CUDALINT_F16_BOTH_WAYS, Half, name)                                                        \
  CUDALINT_F16_BOTH_WAYS(float, Half, name)                                                                            \
  CUDALINT_F16_FROM(double, Half, name)                                                                                \
  CUDALINT_F16_TO(char, Half, name)                                                                                    \
  CUDALINT_F16_TO(signed char, Half, name)                                                                             \
  CUDALINT_F16_TO(unsigned char, Half, name)                                                                           \
  CUDALINT_F16_TO(bool, Half, name)

#define CUDALINT_F16_TYPES(Half, name, OtherHalf, conversions)                                                         \
  CUDALINT_UNKNOWN float __cudalint_##name##_to_float(unsigned short);                                                 \
  CUDALINT_UNKNOWN unsigned short __cudalint_float_to_##name(float);                                                   \
  struct OtherHalf;                                                                                                    \
  struct __align__(2) Half##_raw {                                                                                     \
    unsigned short x;                                                                                                  \
  };                                                                                                                   \
  struct __align__(4) Half##2_raw { unsigned short x, y; };                                                            \
  struct __align__(2) Half {                                                                                           \
    unsigned short __x;                                                                                                \
    Half() = default;                                                                                                  \
    __host__ __device__ constexpr Half(const Half##_raw &raw) : __x(raw.x) {}                                          \
    __host__ __device__ explicit Half(OtherHalf other);                                                                \
    __host__ __device__ Half &operator=(const Half##_raw &raw) { return *this = Half(raw); }                           \
    __host__ __device__ volatile Half &operator=(const Half##_raw &raw) volatile {                                     \
      __x = raw.x;                                                                                                     \
      return *this;                                                                                                    \
    }                                                                                                                  \
    __host__ __device__ operator Half##_raw() const { return {__x}; }                                                  \
    __host__ __device__ operator Half##_raw() const volatile { return {__x}; }                                         \
    conversions(Half, name)                                                                                            \
  };                                                                                                                   \
  struct __align__(4) Half##2 {                                                                                        \
    Half x, y;                                                                                                         \
    Half##2() = default;                                                                                               \
    __host__ __device__ constexpr Half##2(const Half &low, const Half &high) : x(low), y(high) {}                      \
    __host__ __device__ Half##2(const Half##2_raw & raw) : x(Half##_raw{raw.x}), y(Half##_raw{raw.y}) {}               \
    __host__ __device__ operator Half##2_raw() const { return {x.__x, y.__x}; }                                        \
  };
#define CUDALINT_F16_NO_CONVERSIONS(Half, name)

#define CUDALINT_F16_ROUNDED(Half, name, Other, other, mode)                                                           \
  CUDALINT_ANYWHERE Half __##other##2##name##mode(Other a) { return Half##_raw{__cudalint_float_to_##name(a)}; }
#define CUDALINT_F16_INTEGER_ROUNDED(Half, name, Other, other, mode)                                                   \
  CUDALINT_F16_ROUNDED(Half, name, Other, other, mode)                                                                 \
  CUDALINT_ANYWHERE Other __##name##2##other##mode(Half a) { return (Other)__##name##2float(a); }
#define CUDALINT_F16_EACH_ROUNDING(apply, ...)                                                                         \
  apply(__VA_ARGS__, _rn) apply(__VA_ARGS__, _rz) apply(__VA_ARGS__, _rd) apply(__VA_ARGS__, _ru)

#define CUDALINT_F16_CONVERSION_FUNCTIONS(Half, name)                                                                  \
  CUDALINT_ANYWHERE float __##name##2float(Half a) { return __cudalint_##name##_to_float(a.__x); }                     \
  CUDALINT_F16_ROUNDED(Half, name, float, float, )                                                                     \
  CUDALINT_F16_ROUNDED(Half, name, double, double, )                                                                   \
  CUDALINT_F16_EACH_ROUNDING(CUDALINT_F16_ROUNDED, Half, name, float, float)                                           \
  CUDALINT_F16_EACH_ROUNDING(CUDALINT_F16_INTEGER_ROUNDED, Half, name, short, short)                                   \
  CUDALINT_F16_EACH_ROUNDING(CUDALINT_F16_INTEGER_ROUNDED, Half, name, unsigned short, ushort)                         \
  CUDALINT_F16_EACH_ROUNDING(CUDALINT_F16_INTEGER_ROUNDED, Half, name, int, int)                                       \
  CUDALINT_F16_EACH_ROUNDING(CUDALINT_F16_INTEGER_ROUNDED, Half, name, unsigned, uint)                                 \
  CUDALINT_F16_EACH_ROUNDING(CUDALINT_F16_INTEGER_ROUNDED, Half, name, long long, ll)                                  \
  CUDALINT_F16_EACH_ROUNDING(CUDALINT_F16_INTEGER_ROUNDED, Half, name, unsigned long long, ull)                        \
  CUDALINT_F16_INTEGER_ROUNDED(Half, name, signed char, char, _rz)                                                     \
  CUDALINT_F16_INTEGER_ROUNDED(Half, name, unsigned char, uchar, _rz)                                                  \
  CUDALINT_ANYWHERE short __##name##_as_short(Half a) { return a.__x; }                                                \
  CUDALINT_ANYWHERE unsigned short __##name##_as_ushort(Half a) { return a.__x; }                                      \
  CUDALINT_ANYWHERE Half __ushort_as_##name(unsigned short bits) { return Half##_raw{bits}; }                          \
  CUDALINT_ANYWHERE Half __short_as_##name(short bits) { return __ushort_as_##name(bits); }                            \
  CUDALINT_ANYWHERE Half##2 make_##name##2(Half low, Half high) { return {low, high}; }                                \
  CUDALINT_ANYWHERE Half##2 __halves2##name##2(Half low, Half high) { return {low, high}; }                            \
  CUDALINT_ANYWHERE Half##2 __##name##2##name##2(Half a) { return {a, a}; }                                            \
  CUDALINT_ANYWHERE Half##2 __floats2##name##2_rn(float a, float b) { return {__float2##name(a), __float2##name(b)}; } \
  CUDALINT_ANYWHERE Half##2 __float2##name##2_rn(float a) { return __floats2##name##2_rn(a, a); }                      \
  CUDALINT_ANYWHERE Half##2 __float22##name##2_rn(float2 a) { return __floats2##name##2_rn(a.x, a.y); }                \
  CUDALINT_ANYWHERE float2 __##name##22float2(Half##2 a) { return {__##name##2float(a.x), __##name##2float(a.y)}; }    \
  CUDALINT_ANYWHERE Half##2 __lowhigh2highlow(Half##2 a) { return {a.y, a.x}; }                                        \
  CUDALINT_F16_PART(Half, name, low, x)                                                                                \
  CUDALINT_F16_PART(Half, name, high, y)
#define CUDALINT_F16_PART(Half, name, part, member)                                                                    \
  CUDALINT_ANYWHERE Half __##part##2##name(Half##2 a) { return a.member; }                                             \
  CUDALINT_ANYWHERE float __##part##2float(Half##2 a) { return __##name##2float(a.member); }                           \
  CUDALINT_ANYWHERE Half##2 __##part##2##name##2(Half##2 a) { return {a.member, a.member}; }                           \
  CUDALINT_ANYWHERE Half##2 __##part##s2##name##2(Half##2 a, Half##2 b) { return {a.member, b.member}; }

#define CUDALINT_F16_UNARY(Half, single, pair)                                                                         \
  CUDALINT_ANYWHERE Half single(Half a) { return Half##_raw{(unsigned short)__cudalint_unknown_word(a.__x)}; }         \
  CUDALINT_ANYWHERE Half##2 pair(Half##2 a) { return {single(a.x), single(a.y)}; }
#define CUDALINT_F16_MATH(Half, function) CUDALINT_F16_UNARY(Half, h##function, h2##function)
#define CUDALINT_F16_BINARY(Half, single, pair)                                                                        \
  CUDALINT_ANYWHERE Half single(Half a, Half b) {                                                                      \
    return Half##_raw{(unsigned short)__cudalint_unknown_word(a.__x, b.__x)};                                          \
  }                                                                                                                    \
  CUDALINT_ANYWHERE Half##2 pair(Half##2 a, Half##2 b) { return {single(a.x, b.x), single(a.y, b.y)}; }
#define CUDALINT_F16_VARIANTS(Half, function)                                                                          \
  CUDALINT_F16_BINARY(Half, function, function##2)                                                                     \
  CUDALINT_F16_BINARY(Half, function##_rn, function##2_rn)                                                             \
  CUDALINT_F16_BINARY(Half, function##_sat, function##2_sat)
#define CUDALINT_F16_FMA(Half, variant)                                                                                \
  CUDALINT_ANYWHERE Half __hfma##variant(Half a, Half b, Half c) { return __hadd(__hmul(a, b), c); }                   \
  CUDALINT_ANYWHERE Half##2 __hfma2##variant(Half##2 a, Half##2 b, Half##2 c) { return __hadd2(__hmul2(a, b), c); }
#define CUDALINT_F16_COMPARE(Half, name, test, op)                                                                     \
  CUDALINT_ANYWHERE bool __h##test(Half a, Half b) { return __##name##2float(a)op __##name##2float(b); }               \
  CUDALINT_ANYWHERE bool __hb##test##2(Half##2 a, Half##2 b) { return __h##test(a.x, b.x) & __h##test(a.y, b.y); }     \
  CUDALINT_ANYWHERE Half##2 __h##test##2(Half##2 a, Half##2 b) {                                                       \
    return __floats2##name##2_rn(__h##test(a.x, b.x), __h##test(a.y, b.y));                                            \
  }                                                                                                                    \
  CUDALINT_ANYWHERE unsigned __h##test##2_mask(Half##2 a, Half##2 b) {                                                 \
    return __h##test(a.x, b.x) * 0xffffu | __h##test(a.y, b.y) * 0xffff0000u;                                          \
  }
#define CUDALINT_F16_COMPARES(Half, name, test, op)                                                                    \
  CUDALINT_F16_COMPARE(Half, name, test, op)                                                                           \
  CUDALINT_F16_COMPARE(Half, name, test##u, op)

#define CUDALINT_F16_ARITHMETIC(Half, name)                                                                            \
  CUDALINT_F16_VARIANTS(Half, __hadd)                                                                                  \
  CUDALINT_F16_VARIANTS(Half, __hsub)                                                                                  \
  CUDALINT_F16_VARIANTS(Half, __hmul)                                                                                  \
  CUDALINT_F16_BINARY(Half, __hdiv, __h2div) CUDALINT_F16_BINARY(Half, __hmax, __hmax2)                                \
      CUDALINT_F16_BINARY(Half, __hmax_nan, __hmax2_nan) CUDALINT_F16_BINARY(Half, __hmin, __hmin2)                    \
          CUDALINT_F16_BINARY(Half, __hmin_nan, __hmin2_nan) CUDALINT_F16_UNARY(Half, __hneg, __hneg2)                 \
              CUDALINT_F16_UNARY(Half, __habs, __habs2) CUDALINT_F16_FMA(Half, ) CUDALINT_F16_FMA(Half, _sat)          \
                  CUDALINT_F16_FMA(Half, _relu) CUDALINT_F16_MATH(Half, ceil) CUDALINT_F16_MATH(Half, floor)           \
                      CUDALINT_F16_MATH(Half, rint) CUDALINT_F16_MATH(Half, trunc) CUDALINT_F16_MATH(Half, rcp)        \
                          CUDALINT_F16_MATH(Half, sqrt) CUDALINT_F16_MATH(Half, rsqrt) CUDALINT_F16_MATH(Half, sin)    \
                              CUDALINT_F16_MATH(Half, cos) CUDALINT_F16_MATH(Half, exp) CUDALINT_F16_MATH(Half, exp2)  \
                                  CUDALINT_F16_MATH(Half, exp10) CUDALINT_F16_MATH(Half, log)                          \
                                      CUDALINT_F16_MATH(Half, log2) CUDALINT_F16_MATH(Half, log10)                     \
                                          CUDALINT_F16_MATH(Half, tanh) CUDALINT_F16_MATH(Half, tanh_approx)           \
                                              CUDALINT_F16_COMPARES(Half, name, eq, ==)                                \
                                                  CUDALINT_F16_COMPARES(Half, name, ne, !=)                            \
                                                      CUDALINT_F16_COMPARES(Half, name, lt, <)                         \
                                                          CUDALINT_F16_COMPARES(Half, name, le, <=)                    \
                                                              CUDALINT_F16_COMPARES(Half, name, gt, >)                 \
                                                                  CUDALINT_F16_COMPARES(Half, name, ge, >=)            \
                                                                      CUDALINT_ANYWHERE Half##2 __hcmadd(              \
                                                                          Half##2 a, Half##2 b, Half##2 c) {           \
    return __hfma2(a, b, c);                                                                                           \
  }                                                                                                                    \
  CUDALINT_ANYWHERE bool __hisnan(Half a) { return __hne(a, a); }                                                      \
  CUDALINT_ANYWHERE Half##2 __hisnan2(Half##2 a) { return __hne2(a, a); }                                              \
  CUDALINT_ANYWHERE int __hisinf(Half a) { return __cudalint_unknown_word(a.__x); }

#define CUDALINT_F16_OPERATOR(Ty, op, function)                                                                        \
  CUDALINT_ANYWHERE Ty operator op(const Ty &a, const Ty &b) { return function(a, b); }                                \
  CUDALINT_ANYWHERE Ty &operator op## = (Ty & a, const Ty &b) { return a = function(a, b); }
#define CUDALINT_F16_RELATION(Ty, op, function)                                                                        \
  CUDALINT_ANYWHERE bool operator op(const Ty &a, const Ty &b) { return function(a, b); }
#define CUDALINT_F16_STEP(Ty, op, function, one)                                                                       \
  CUDALINT_ANYWHERE Ty &operator op(Ty &a) { return a = function(a, one); }                                            \
  CUDALINT_ANYWHERE Ty operator op(Ty &a, int) {                                                                       \
    Ty before = a;                                                                                                     \
    op a;                                                                                                              \
    return before;                                                                                                     \
  }
#define CUDALINT_F16_OPERATORS(Ty, two, both, divide, one)                                                             \
  CUDALINT_F16_OPERATOR(Ty, +, __hadd##two)                                                                            \
  CUDALINT_F16_OPERATOR(Ty, -, __hsub##two)                                                                            \
  CUDALINT_F16_OPERATOR(Ty, *, __hmul##two)                                                                            \
  CUDALINT_F16_OPERATOR(Ty, /, divide) CUDALINT_F16_RELATION(Ty, ==, both##eq##two)                                    \
      CUDALINT_F16_RELATION(Ty, !=, both##ne##two) CUDALINT_F16_RELATION(Ty, <, both##lt##two)                         \
          CUDALINT_F16_RELATION(Ty, <=, both##le##two) CUDALINT_F16_RELATION(Ty, >, both##gt##two)                     \
              CUDALINT_F16_RELATION(Ty, >=, both##ge##two) CUDALINT_F16_STEP(Ty, ++, __hadd##two, one)                 \
                  CUDALINT_F16_STEP(Ty, --, __hsub##two, one) CUDALINT_ANYWHERE Ty                                     \
                  operator+(const Ty &a) {                                                                             \
    return a;                                                                                                          \
  }                                                                                                                    \
  CUDALINT_ANYWHERE Ty operator-(const Ty &a) { return __hneg##two(a); }

#define CUDALINT_F16_SHUFFLE(Ty, Bits, function, Lane)                                                                 \
  CUDALINT_DEVICE Ty function(unsigned mask, Ty value, Lane lane, int width = 32) {                                    \
    return __cudalint::bitCast<Ty>((Bits)function(mask, (unsigned)__cudalint::bitCast<Bits>(value), lane, width));     \
  }
#define CUDALINT_F16_SHUFFLES(Ty, Bits)                                                                                \
  CUDALINT_F16_SHUFFLE(Ty, Bits, __shfl_sync, int)                                                                     \
  CUDALINT_F16_SHUFFLE(Ty, Bits, __shfl_up_sync, unsigned)                                                             \
  CUDALINT_F16_SHUFFLE(Ty, Bits, __shfl_down_sync, unsigned) CUDALINT_F16_SHUFFLE(Ty, Bits, __shfl_xor_sync, int)

// An integer addition of an unknown value touches the same bytes, and leaves them just as unknown.
#define CUDALINT_F16_ATOMIC(Ty, Bits)                                                                                  \
  CUDALINT_DEVICE Ty atomicAdd(Ty *address, Ty value) {                                                                \
    Bits addend = __cudalint_unknown_word(__cudalint::bitCast<Bits>(value));                                           \
    return __cudalint::bitCast<Ty>(__atomic_fetch_add((Bits *)address, addend, __ATOMIC_RELAXED));                     \
  }
