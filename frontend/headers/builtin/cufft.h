// cuFFT's element types, which kernels use, and its common calls.
#pragma once

#include <cuComplex.h>

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

enum { CUFFT_FORWARD = -1, CUFFT_INVERSE = 1 };
enum cufftType { CUFFT_C2C = 0x29, CUFFT_R2C, CUFFT_C2R = 0x2c, CUFFT_Z2Z = 0x69, CUFFT_D2Z, CUFFT_Z2D = 0x6c };
enum cufftResult {
  CUFFT_SUCCESS,
  CUFFT_INVALID_PLAN,
  CUFFT_ALLOC_FAILED,
  CUFFT_INVALID_TYPE,
  CUFFT_INVALID_VALUE,
  CUFFT_INTERNAL_ERROR,
  CUFFT_EXEC_FAILED,
  CUFFT_SETUP_FAILED,
  CUFFT_INVALID_SIZE
};
typedef cufftResult cufftResult_t;

extern __cudalint::Call<cufftResult> cufftCreate, cufftDestroy, cufftSetStream, cufftPlan1d, cufftPlan2d, cufftPlan3d,
    cufftPlanMany, cufftMakePlan1d, cufftMakePlan2d, cufftMakePlan3d, cufftMakePlanMany, cufftExecC2C, cufftExecR2C,
    cufftExecC2R, cufftExecZ2Z, cufftExecD2Z, cufftExecZ2D;
