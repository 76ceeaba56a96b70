// What nvcc, old and new, gives every file and Clang does not; both preludes end with it.
#pragma once

// These were renamed while Clang's headers were read.
#undef __ldg
#undef __ldca
#undef __ldcg
#undef __ldcs
#undef __ldcv
#undef __ldlu
#undef __stcg
#undef __stcs
#undef __stwb
#undef __stwt
#undef __shfl
#undef __shfl_up
#undef __shfl_down
#undef __shfl_xor
#undef __all
#undef __any
#undef __ballot
#undef __funnelshift_l
#undef __funnelshift_lc
#undef __funnelshift_r
#undef __funnelshift_rc

#ifndef __CUDACC_VER_MAJOR__
#define __CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0
#endif

#ifndef __CUDA_API_VER_MAJOR__
#define __CUDA_API_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDA_API_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#endif
#define CUDA_DOUBLE_MATH_FUNCTIONS 1

// Clang always behaves as nvcc does with these options, and libraries test for them.
#ifndef __CUDACC_EXTENDED_LAMBDA__
#define __CUDACC_EXTENDED_LAMBDA__ 1
#endif
#ifndef __CUDACC_RELAXED_CONSTEXPR__
#define __CUDACC_RELAXED_CONSTEXPR__ 1
#endif

// Clang ignores the managed attribute in CUDA, which would leave a variable that kernels cannot name.
#undef __managed__
#define __managed__ __attribute__((device))

// These say nothing about what a block computes, and Clang rejects some of them on older architectures.
#undef __grid_constant__
#define __grid_constant__
#undef __cluster_dims__
#define __cluster_dims__(...)
#undef __maxnreg__
#define __maxnreg__(...)
#undef __inline_hint__
#define __inline_hint__
#undef __nv_pure__
#define __nv_pure__ __attribute__((pure))

#include "cudalint_support.h"

#include "cudalint_cache_hints.h"
#include "cudalint_host_math.h"
#include "cudalint_integer_math.h"
#include "cudalint_nv_atomics.h"
#include "cudalint_nvcc_macros.h"
#include "cudalint_recent_intrinsics.h"
#include "cudalint_removed_api.h"
#include "cudalint_texture_references.h"
