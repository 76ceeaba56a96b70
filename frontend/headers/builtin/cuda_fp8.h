// The 8-bit floating-point types, whose conversions are unknown values.
#pragma once

#include "cuda_bf16.h"

#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

namespace __cudalint {
// Host code also converts, and there the value does not matter.
template <class To, class... From> __host__ To convert(From...);
template <class To, class... From> CUDALINT_DEVICE To convert(From... from) { return unknownFrom<To>(hashOf(from...)); }
} // namespace __cudalint

#define CUDALINT_FP8_TYPE(Name, Storage)                                                                               \
  struct Name {                                                                                                        \
    Storage __x;                                                                                                       \
    Name() = default;                                                                                                  \
    template <class... From>                                                                                           \
    __host__ __device__ explicit Name(From... from) : __x(__cudalint::convert<Storage>(from...)) {}                    \
    template <class To> __host__ __device__ explicit operator To() const { return __cudalint::convert<To>(__x); }      \
    __host__ __device__ explicit operator __half() const { return __cudalint::convert<__half>(__x); }                  \
    __host__ __device__ explicit operator __nv_bfloat16() const { return __cudalint::convert<__nv_bfloat16>(__x); }    \
    __host__ __device__ explicit operator __half2() const { return __cudalint::convert<__half2>(__x); }                \
  };
#define CUDALINT_FP8_FORMAT(format)                                                                                    \
  CUDALINT_FP8_TYPE(__nv_fp8_##format, __nv_fp8_storage_t)                                                             \
  CUDALINT_FP8_TYPE(__nv_fp8x2_##format, __nv_fp8x2_storage_t)                                                         \
  CUDALINT_FP8_TYPE(__nv_fp8x4_##format, __nv_fp8x4_storage_t)
CUDALINT_FP8_FORMAT(e4m3)
CUDALINT_FP8_FORMAT(e5m2)
CUDALINT_FP8_FORMAT(e8m0)

#define CUDALINT_FP8_CONVERT(To, name, From)                                                                           \
  template <class... Options> CUDALINT_ANYWHERE To __nv_cvt_##name(From from, Options...) {                            \
    return __cudalint::convert<To>(from);                                                                              \
  }
CUDALINT_FP8_CONVERT(__nv_fp8_storage_t, float_to_fp8, float)
CUDALINT_FP8_CONVERT(__nv_fp8_storage_t, double_to_fp8, double)
CUDALINT_FP8_CONVERT(__nv_fp8_storage_t, halfraw_to_fp8, __half_raw)
CUDALINT_FP8_CONVERT(__nv_fp8_storage_t, bfloat16raw_to_fp8, __nv_bfloat16_raw)
CUDALINT_FP8_CONVERT(__nv_fp8x2_storage_t, float2_to_fp8x2, float2)
CUDALINT_FP8_CONVERT(__nv_fp8x2_storage_t, double2_to_fp8x2, double2)
CUDALINT_FP8_CONVERT(__nv_fp8x2_storage_t, halfraw2_to_fp8x2, __half2_raw)
CUDALINT_FP8_CONVERT(__nv_fp8x2_storage_t, bfloat16raw2_to_fp8x2, __nv_bfloat162_raw)
CUDALINT_FP8_CONVERT(__half_raw, fp8_to_halfraw, __nv_fp8_storage_t)
CUDALINT_FP8_CONVERT(__half2_raw, fp8x2_to_halfraw2, __nv_fp8x2_storage_t)
CUDALINT_FP8_CONVERT(__nv_fp8_storage_t, float_to_e8m0, float)
CUDALINT_FP8_CONVERT(__nv_bfloat16_raw, e8m0_to_bf16raw, __nv_fp8_storage_t)
CUDALINT_FP8_CONVERT(__nv_bfloat162_raw, e8m0x2_to_bf162raw, __nv_fp8x2_storage_t)
