// The macros that nvcc defines and only the user's files see. frontend/NvccMacros.cpp puts each twin in its place.
// `__CUDA__`, which only Clang defines, has none.
#pragma once

#define CUDALINT_TWIN__NVCC__ 1
#define CUDALINT_TWIN__NVCC_DIAG_PRAGMA_SUPPORT__ 1
#define CUDALINT_TWIN__CUDACC_DEVICE_ATOMIC_BUILTINS__ 1
#if defined(__CLANG_RDC__) || defined(__CUDACC_RDC__)
#define CUDALINT_TWIN__CUDACC_RDC__ 1
#endif

// Clang calls itself GCC 4, which nvcc has long refused. The C++ library tells which GCC nvcc would use.
#ifdef _GLIBCXX_RELEASE
#define CUDALINT_TWIN__GNUC__ _GLIBCXX_RELEASE
#else
#define CUDALINT_TWIN__GNUC__ 13
#endif
#define CUDALINT_TWIN__GNUG__ __GNUC__
