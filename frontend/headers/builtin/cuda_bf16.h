// The bfloat16 types and their functions.
#pragma once

#include "cuda_fp16.h"
#include "cudalint/float16.h"

#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
CUDALINT_F16_TYPES(__nv_bfloat16, bfloat16, __half, CUDALINT_F16_NO_CONVERSIONS)
#else
CUDALINT_F16_TYPES(__nv_bfloat16, bfloat16, __half, CUDALINT_F16_CONVERSIONS)
#endif
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

CUDALINT_F16_CONVERSION_FUNCTIONS(__nv_bfloat16, bfloat16)
CUDALINT_F16_ARITHMETIC(__nv_bfloat16, bfloat16)
CUDALINT_F16_SHUFFLES(__nv_bfloat16, unsigned short)
CUDALINT_F16_SHUFFLES(__nv_bfloat162, unsigned)

#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
CUDALINT_F16_OPERATORS(__nv_bfloat16, , __h, __hdiv, __float2bfloat16(1))
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
CUDALINT_F16_OPERATORS(__nv_bfloat162, 2, __hb, __h2div, __float2bfloat162_rn(1))
#endif

CUDALINT_F16_ATOMIC(__nv_bfloat16, unsigned short)
CUDALINT_F16_ATOMIC(__nv_bfloat162, unsigned)

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)

CUDALINT_ANYWHERE __half::__half(__nv_bfloat16 other) : __half(__float2half(__bfloat162float(other))) {}
CUDALINT_ANYWHERE __nv_bfloat16::__nv_bfloat16(__half other) : __nv_bfloat16(__float2bfloat16(__half2float(other))) {}
