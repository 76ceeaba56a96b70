// The 4-bit floating-point types, whose conversions are unknown values.
#pragma once

#include "cuda_fp8.h"

typedef unsigned char __nv_fp4_storage_t, __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp4x4_storage_t;
enum __nv_fp4_interpretation_t { __NV_E2M1 };

CUDALINT_FP8_TYPE(__nv_fp4_e2m1, __nv_fp4_storage_t)
CUDALINT_FP8_TYPE(__nv_fp4x2_e2m1, __nv_fp4x2_storage_t)
CUDALINT_FP8_TYPE(__nv_fp4x4_e2m1, __nv_fp4x4_storage_t)

CUDALINT_FP8_CONVERT(__nv_fp4_storage_t, float_to_fp4, float)
CUDALINT_FP8_CONVERT(__nv_fp4x2_storage_t, float2_to_fp4x2, float2)
CUDALINT_FP8_CONVERT(__half_raw, fp4_to_halfraw, __nv_fp4_storage_t)
CUDALINT_FP8_CONVERT(__half2_raw, fp4x2_to_halfraw2, __nv_fp4x2_storage_t)
