// The half-precision types and their functions.
#pragma once

#include "cudalint/float16.h"

#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#ifdef __CUDA_NO_HALF_CONVERSIONS__
CUDALINT_F16_TYPES(__half, half, __nv_bfloat16, CUDALINT_F16_NO_CONVERSIONS)
#else
CUDALINT_F16_TYPES(__half, half, __nv_bfloat16, CUDALINT_F16_CONVERSIONS)
#endif
typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;

CUDALINT_F16_CONVERSION_FUNCTIONS(__half, half)
CUDALINT_F16_ARITHMETIC(__half, half)
CUDALINT_F16_SHUFFLES(__half, unsigned short)
CUDALINT_F16_SHUFFLES(__half2, unsigned)

#ifndef __CUDA_NO_HALF_OPERATORS__
CUDALINT_F16_OPERATORS(__half, , __h, __hdiv, __float2half(1))
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
CUDALINT_F16_OPERATORS(__half2, 2, __hb, __h2div, __float2half2_rn(1))
#endif

// Programs define these themselves for older architectures.
#if __CUDA_ARCH__ >= 600
CUDALINT_F16_ATOMIC(__half2, unsigned)
#endif
#if __CUDA_ARCH__ >= 700
CUDALINT_F16_ATOMIC(__half, unsigned short)
#endif

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
