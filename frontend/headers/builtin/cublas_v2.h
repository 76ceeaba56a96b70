// cuBLAS's handles, options and common calls.
#pragma once

#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define CUBLAS_API_H_
#define CUBLAS_VER_MAJOR 12
#define CUBLAS_VER_MINOR 9
#define CUBLAS_VERSION 120900

typedef struct cublasContext *cublasHandle_t;
typedef cudaDataType cublasDataType_t;
enum cublasStatus_t {
  CUBLAS_STATUS_SUCCESS,
  CUBLAS_STATUS_NOT_INITIALIZED,
  CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7,
  CUBLAS_STATUS_ARCH_MISMATCH,
  CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13,
  CUBLAS_STATUS_INTERNAL_ERROR,
  CUBLAS_STATUS_NOT_SUPPORTED,
  CUBLAS_STATUS_LICENSE_ERROR
};
enum cublasOperation_t { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C };
enum cublasFillMode_t { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER, CUBLAS_FILL_MODE_FULL };
enum cublasDiagType_t { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT };
enum cublasSideMode_t { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT };
enum cublasPointerMode_t { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE };
enum cublasMath_t { CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH };
enum cublasGemmAlgo_t {
  CUBLAS_GEMM_DFALT = -1,
  CUBLAS_GEMM_DEFAULT = -1,
  CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
  CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99
};
enum cublasComputeType_t {
  CUBLAS_COMPUTE_16F = 64,
  CUBLAS_COMPUTE_32F = 68,
  CUBLAS_COMPUTE_32F_PEDANTIC,
  CUBLAS_COMPUTE_64F,
  CUBLAS_COMPUTE_32I = 72,
  CUBLAS_COMPUTE_32F_FAST_16F = 74,
  CUBLAS_COMPUTE_32F_FAST_16BF,
  CUBLAS_COMPUTE_32F_FAST_TF32
};

const char *cublasGetStatusString(cublasStatus_t);
extern __cudalint::Call<cublasStatus_t> cublasCreate, cublasDestroy, cublasGetVersion, cublasGetStream, cublasSetStream,
    cublasGetMathMode, cublasSetMathMode, cublasGetPointerMode, cublasSetPointerMode, cublasSetWorkspace,
    cublasGetVector, cublasSetVector, cublasGetMatrix, cublasSetMatrix, cublasGemmEx, cublasGemmBatchedEx,
    cublasGemmStridedBatchedEx, cublasSgemmEx, cublasIsamax, cublasIdamax, cublasIsamin, cublasIdamin;

#define CUDALINT_BLAS(prefix)                                                                                          \
  extern __cudalint::Call<cublasStatus_t> prefix##asum, prefix##axpy, prefix##copy, prefix##dot, prefix##nrm2,         \
      prefix##scal, prefix##swap, prefix##gemv, prefix##ger, prefix##geam, prefix##gemm, prefix##gemmBatched,          \
      prefix##gemmStridedBatched, prefix##syrk, prefix##trsm, prefix##trsmBatched, prefix##getrfBatched,               \
      prefix##getriBatched;
CUDALINT_BLAS(cublasS)
CUDALINT_BLAS(cublasD)
CUDALINT_BLAS(cublasC)
CUDALINT_BLAS(cublasZ)
CUDALINT_BLAS(cublasH)
