// PyTorch's element types and their atomic additions.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cfloat>
#include <climits>
#include <cstdint>
#include <limits>
#include <type_traits>

#define C10_HOST __host__
#define C10_DEVICE __device__
#define C10_HOST_DEVICE __host__ __device__
#define C10_ALWAYS_INLINE __attribute__((always_inline)) inline
#define C10_RESTRICT __restrict__
#define C10_UNUSED __attribute__((unused))
#define C10_LIKELY(condition) (condition)
#define C10_UNLIKELY(condition) (condition)
#define C10_WARP_SIZE 32
#define C10_LAUNCH_BOUNDS_1(threads) __launch_bounds__(threads)
#define C10_LAUNCH_BOUNDS_2(threads, blocks) __launch_bounds__(threads, blocks)

CUDALINT_UNKNOWN float __cudalint_widen(unsigned short);
CUDALINT_UNKNOWN unsigned short __cudalint_narrow(float);

namespace c10 {

// Arithmetic with a float or a double is done in that type, and with anything else in the small type.
#define CUDALINT_SMALL_FLOAT_MIXED(Name, op, Other, Result)                                                            \
  friend C10_HOST_DEVICE Result operator op(Name a, Other b) { return float(a) op b; }                                 \
  friend C10_HOST_DEVICE Result operator op(Other a, Name b) { return a op float(b); }
#define CUDALINT_SMALL_FLOAT_OPERATOR(Name, op)                                                                        \
  friend C10_HOST_DEVICE Name operator op(const Name &a, const Name &b) { return float(a) op float(b); }               \
  friend C10_HOST_DEVICE Name &operator op## = (Name & a, const Name &b) { return a = a op b; }                        \
  friend C10_HOST_DEVICE float &operator op## = (float &a, const Name &b) { return a op## = float(b); }                \
  CUDALINT_SMALL_FLOAT_MIXED(Name, op, float, float)                                                                   \
  CUDALINT_SMALL_FLOAT_MIXED(Name, op, double, double)                                                                 \
  CUDALINT_SMALL_FLOAT_MIXED(Name, op, int, Name)                                                                      \
  CUDALINT_SMALL_FLOAT_MIXED(Name, op, int64_t, Name)
// PyTorch compares through float, and builds without CUDA's operators for __half, which would make that ambiguous.
#define CUDALINT_SMALL_FLOAT_COMPARISON(Name, op)                                                                      \
  friend C10_HOST_DEVICE bool operator op(const Name &a, const Name &b) { return float(a) op float(b); }               \
  template <class Other, class = typename std::enable_if<std::is_arithmetic<Other>::value>::type>                      \
  friend C10_HOST_DEVICE bool operator op(const Name &a, Other b) {                                                    \
    return float(a) op b;                                                                                              \
  }                                                                                                                    \
  template <class Other, class = typename std::enable_if<std::is_arithmetic<Other>::value>::type>                      \
  friend C10_HOST_DEVICE bool operator op(Other a, const Name &b) {                                                    \
    return a op float(b);                                                                                              \
  }
#define CUDALINT_SMALL_FLOAT(Name, Bits)                                                                               \
  Bits x;                                                                                                              \
  struct from_bits_t {};                                                                                               \
  static constexpr C10_HOST_DEVICE from_bits_t from_bits() { return {}; }                                              \
  Name() = default;                                                                                                    \
  constexpr C10_HOST_DEVICE Name(Bits bits, from_bits_t) : x(bits) {}                                                  \
  C10_HOST_DEVICE Name(float value) : x(__cudalint_narrow(value)) {}                                                   \
  C10_HOST_DEVICE operator float() const { return __cudalint_widen(x); }                                               \
  friend C10_HOST_DEVICE Name operator-(const Name &a) { return -float(a); }                                           \
  CUDALINT_SMALL_FLOAT_COMPARISON(Name, ==)                                                                            \
  CUDALINT_SMALL_FLOAT_COMPARISON(Name, !=)                                                                            \
  CUDALINT_SMALL_FLOAT_COMPARISON(Name, <)                                                                             \
  CUDALINT_SMALL_FLOAT_COMPARISON(Name, >)                                                                             \
  CUDALINT_SMALL_FLOAT_COMPARISON(Name, <=)                                                                            \
  CUDALINT_SMALL_FLOAT_COMPARISON(Name, >=)                                                                            \
  CUDALINT_SMALL_FLOAT_OPERATOR(Name, +)                                                                               \
  CUDALINT_SMALL_FLOAT_OPERATOR(Name, -)                                                                               \
  CUDALINT_SMALL_FLOAT_OPERATOR(Name, *)                                                                               \
  CUDALINT_SMALL_FLOAT_OPERATOR(Name, /)

struct Half {
  CUDALINT_SMALL_FLOAT(Half, unsigned short)
  C10_HOST_DEVICE Half(const __half &value) : x(__half_raw(value).x) {}
  C10_HOST_DEVICE operator __half() const { return __half_raw{x}; }
};
struct BFloat16 {
  CUDALINT_SMALL_FLOAT(BFloat16, unsigned short)
  C10_HOST_DEVICE BFloat16(const __nv_bfloat16 &value) : x(__nv_bfloat16_raw(value).x) {}
  C10_HOST_DEVICE explicit operator __nv_bfloat16() const { return __nv_bfloat16_raw{x}; }
};
struct Float8_e4m3fn {
  CUDALINT_SMALL_FLOAT(Float8_e4m3fn, unsigned char)
};
struct Float8_e5m2 {
  CUDALINT_SMALL_FLOAT(Float8_e5m2, unsigned char)
};
struct Float8_e8m0fnu {
  CUDALINT_SMALL_FLOAT(Float8_e8m0fnu, unsigned char)
};
struct Float4_e2m1fn_x2 {
  unsigned char val_;
};

#define CUDALINT_COMPLEX_OPERATOR(op, ...)                                                                             \
  friend constexpr C10_HOST_DEVICE complex operator op(const complex &a, const complex &b) { return __VA_ARGS__; }     \
  C10_HOST_DEVICE complex &operator op## = (const complex &b) { return *this = *this op b; }

template <class Real> struct alignas(2 * sizeof(Real)) complex {
  typedef Real value_type;
  Real real_, imag_;
  complex() = default;
  constexpr C10_HOST_DEVICE complex(const Real &re, const Real &im = Real()) : real_(re), imag_(im) {}
  template <class Other> constexpr C10_HOST_DEVICE complex(const complex<Other> &z) : real_(z.real_), imag_(z.imag_) {}
  constexpr C10_HOST_DEVICE Real real() const { return real_; }
  constexpr C10_HOST_DEVICE Real imag() const { return imag_; }
  C10_HOST_DEVICE void real(Real value) { real_ = value; }
  C10_HOST_DEVICE void imag(Real value) { imag_ = value; }
  constexpr C10_HOST_DEVICE complex operator-() const { return {-real_, -imag_}; }
  CUDALINT_COMPLEX_OPERATOR(+, {a.real_ + b.real_, a.imag_ + b.imag_})
  CUDALINT_COMPLEX_OPERATOR(-, {a.real_ - b.real_, a.imag_ - b.imag_})
  CUDALINT_COMPLEX_OPERATOR(*, {a.real_ * b.real_ - a.imag_ * b.imag_, a.real_ * b.imag_ + a.imag_ * b.real_})
  CUDALINT_COMPLEX_OPERATOR(/, a *complex(b.real_ / b.__norm(), -b.imag_ / b.__norm()))
  friend constexpr C10_HOST_DEVICE bool operator==(const complex &a, const complex &b) {
    return a.real_ == b.real_ && a.imag_ == b.imag_;
  }
  friend constexpr C10_HOST_DEVICE bool operator!=(const complex &a, const complex &b) { return !(a == b); }
  constexpr C10_HOST_DEVICE Real __norm() const { return real_ * real_ + imag_ * imag_; }
};

} // namespace c10

namespace std {

template <class Real> C10_HOST_DEVICE Real real(const c10::complex<Real> &z) { return z.real_; }
template <class Real> C10_HOST_DEVICE Real imag(const c10::complex<Real> &z) { return z.imag_; }
template <class Real> C10_HOST_DEVICE Real norm(const c10::complex<Real> &z) { return z.__norm(); }
template <class Real> C10_HOST_DEVICE Real abs(const c10::complex<Real> &z) { return sqrt(z.__norm()); }
template <class Real> C10_HOST_DEVICE c10::complex<Real> conj(const c10::complex<Real> &z) {
  return {z.real_, -z.imag_};
}
template <class Real> C10_HOST_DEVICE c10::complex<Real> exp(const c10::complex<Real> &z) {
  return {exp(z.real_) * cos(z.imag_), exp(z.real_) * sin(z.imag_)};
}

#define CUDALINT_LIMIT(Ty, name, bits)                                                                                 \
  static constexpr Ty name() { return Ty(bits, Ty::from_bits()); }
#define CUDALINT_LIMITS(Ty, smallest, step, infinite)                                                                  \
  template <> struct numeric_limits<Ty> : numeric_limits<float> {                                                      \
    CUDALINT_LIMIT(Ty, min, smallest)                                                                                  \
    CUDALINT_LIMIT(Ty, epsilon, step)                                                                                  \
    CUDALINT_LIMIT(Ty, infinity, infinite)                                                                             \
    CUDALINT_LIMIT(Ty, max, infinite - 1)                                                                              \
    CUDALINT_LIMIT(Ty, lowest, 0x8000 + infinite - 1) CUDALINT_LIMIT(Ty, quiet_NaN, 0x7fff)                            \
  };
CUDALINT_LIMITS(c10::Half, 0x0400, 0x1400, 0x7c00)
CUDALINT_LIMITS(c10::BFloat16, 0x0080, 0x3c00, 0x7f80)

} // namespace std

namespace at {
using namespace c10;

template <class Ty>
using opmath_type = typename std::conditional<std::is_class<Ty>::value && sizeof(Ty) <= 2, float, Ty>::type;
template <class Ty, bool OnDevice>
using acc_type = typename std::conditional<std::is_integral<Ty>::value && !std::is_same<Ty, bool>::value, int64_t,
                                           opmath_type<Ty>>::type;
template <class Ty, bool OnDevice> struct AccumulateType {
  typedef acc_type<Ty, OnDevice> type;
};
template <class Ty> C10_HOST_DEVICE constexpr Ty ceil_div(Ty a, Ty b) { return (a + b - 1) / b; }
template <class Ty> C10_HOST_DEVICE constexpr Ty round_up(Ty a, Ty b) { return ceil_div(a, b) * b; }

template <class Ty> struct numeric_limits {
  typedef std::numeric_limits<Ty> Limits;
  static constexpr C10_HOST_DEVICE Ty lowest() { return Limits::lowest(); }
  static constexpr C10_HOST_DEVICE Ty max() { return Limits::max(); }
  static C10_HOST_DEVICE Ty lower_bound() { return Limits::has_infinity ? Ty(-Limits::infinity()) : lowest(); }
  static C10_HOST_DEVICE Ty upper_bound() { return Limits::has_infinity ? Limits::infinity() : max(); }
};
} // namespace at

// An integer addition of an unknown value touches the same bytes as any atomic update, and leaves them unknown.
template <class Ty> CUDALINT_DEVICE Ty gpuAtomicAdd(Ty *address, typename __cudalint::Identity<Ty>::type value) {
  typedef typename std::conditional<
      sizeof(Ty) == 1, uint8_t,
      typename std::conditional<sizeof(Ty) == 2, uint16_t,
                                typename std::conditional<sizeof(Ty) == 4, uint32_t, uint64_t>::type>::type>::type Bits;
  return __cudalint::bitCast<Ty>(
      __atomic_fetch_add((Bits *)address, __cudalint::unknownFrom<Bits>(__cudalint::hashOf(value)), __ATOMIC_RELAXED));
}
template <class Real> CUDALINT_DEVICE void gpuAtomicAdd(c10::complex<Real> *address, c10::complex<Real> value) {
  gpuAtomicAdd(&address->real_, value.real_);
  gpuAtomicAdd(&address->imag_, value.imag_);
}

#define CUDALINT_TORCH_ATOMIC(name)                                                                                    \
  template <class Ty>                                                                                                  \
  CUDALINT_DEVICE auto name(Ty *address, typename __cudalint::Identity<Ty>::type value)                                \
      -> decltype(gpuAtomicAdd(address, value)) {                                                                      \
    return gpuAtomicAdd(address, value);                                                                               \
  }
CUDALINT_TORCH_ATOMIC(gpuAtomicAddNoReturn)
CUDALINT_TORCH_ATOMIC(gpuAtomicMul)
CUDALINT_TORCH_ATOMIC(gpuAtomicMin)
CUDALINT_TORCH_ATOMIC(gpuAtomicMax)
// Serves the types that CUDA's own overloads leave out.
CUDALINT_TORCH_ATOMIC(atomicAdd)
