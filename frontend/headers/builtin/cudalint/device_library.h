// The C library calls, math overloads and other intrinsics that kernels get from the toolkit rather than from Clang.
#pragma once

extern "C" {
__device__ int printf(const char *, ...);
__device__ int vprintf(const char *, const char *);
__device__ void *malloc(size_t) __attribute__((nothrow, malloc));
__device__ void free(void *) __attribute__((nothrow));
__device__ void __assertfail(const char *message, const char *file, unsigned line, const char *function, size_t);
static CUDALINT_DEVICE void __assert_fail(const char *message, const char *file, unsigned line, const char *function) {
  __assertfail(message, file, line, function, 1);
}
}

namespace std {
using ::free;
using ::malloc;
using ::memcpy;
using ::memset;
using ::printf;
} // namespace std

CUDALINT_MIN_MAX_BEYOND_INT(static CUDALINT_DEVICE)

// The host versions are templates, so that a C library which has its own takes precedence.
#define CUDALINT_EXTRA_MATH(name)                                                                                      \
  static CUDALINT_DEVICE float name(float x) { return name##f(x); }                                                    \
  template <int = 0> __host__ double name(double);                                                                     \
  template <int = 0> __host__ float name##f(float);
CUDALINT_EXTRA_MATH(rsqrt)
CUDALINT_EXTRA_MATH(rcbrt)
CUDALINT_EXTRA_MATH(sinpi)
CUDALINT_EXTRA_MATH(cospi)
CUDALINT_EXTRA_MATH(exp10)
CUDALINT_EXTRA_MATH(erfinv)
CUDALINT_EXTRA_MATH(erfcinv)
CUDALINT_EXTRA_MATH(erfcx)
CUDALINT_EXTRA_MATH(normcdf)
CUDALINT_EXTRA_MATH(normcdfinv)
CUDALINT_EXTRA_MATH(j0)
CUDALINT_EXTRA_MATH(j1)
CUDALINT_EXTRA_MATH(y0)
CUDALINT_EXTRA_MATH(y1)
CUDALINT_EXTRA_MATH(cyl_bessel_i0)
CUDALINT_EXTRA_MATH(cyl_bessel_i1)
static CUDALINT_DEVICE void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
static CUDALINT_DEVICE void sincospi(float x, float *sine, float *cosine) { sincospif(x, sine, cosine); }

#if __CUDA_ARCH__ >= 610
#define CUDALINT_DOT_PRODUCT(name, Sum, Left, Right)                                                                   \
  CUDALINT_DEVICE Sum name(Sum a, Sum b, Sum sum) { return __cudalint_unknown_word(a, b, sum); }                       \
  CUDALINT_DEVICE Sum name(Left a, Right b, Sum sum) {                                                                 \
    return name(__cudalint::bitCast<Sum>(a), __cudalint::bitCast<Sum>(b), sum);                                        \
  }
CUDALINT_DOT_PRODUCT(__dp4a, int, char4, char4)
CUDALINT_DOT_PRODUCT(__dp4a, unsigned, uchar4, uchar4)
CUDALINT_DOT_PRODUCT(__dp2a_lo, int, short2, char4)
CUDALINT_DOT_PRODUCT(__dp2a_lo, unsigned, ushort2, uchar4)
CUDALINT_DOT_PRODUCT(__dp2a_hi, int, short2, char4)
CUDALINT_DOT_PRODUCT(__dp2a_hi, unsigned, ushort2, uchar4)
#endif

CUDALINT_DEVICE int syncthreads_count(bool predicate) { return __syncthreads_count(predicate); }
CUDALINT_DEVICE bool syncthreads_and(bool predicate) { return __syncthreads_and(predicate); }
CUDALINT_DEVICE bool syncthreads_or(bool predicate) { return __syncthreads_or(predicate); }

CUDALINT_DEVICE void cudaGridDependencySynchronize() { asm volatile("griddepcontrol.wait;" ::: "memory"); }
CUDALINT_DEVICE void cudaTriggerProgrammaticLaunchCompletion() { asm volatile("griddepcontrol.launch_dependents;"); }
