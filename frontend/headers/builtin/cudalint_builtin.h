// The prelude used without a CUDA toolkit: everything that nvcc gives a file before its first #include.
#pragma once

// This must precede <cmath>, or the standard library's constexpr overloads would claim the device side.
#include <__clang_cuda_math_forward_declares.h>

#define __CUDACC__ 1
#include <assert.h>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <math.h>
#include <new>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>

#include "host_defines.h"

#include <__clang_cuda_builtin_vars.h>

#include "../dialect/cudalint_support.h"
#include "cuda.h"
#include "cuda_runtime.h"
#include "cudalint/address_spaces.h"

#include "../dialect/cudalint_hide_clang_intrinsics.h"

// Each of Clang's headers needs those before it.
// clang-format off
#include <__clang_cuda_libdevice_declares.h>
#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>
#include <__clang_cuda_cmath.h>
#include <__clang_cuda_intrinsics.h>
#include <__clang_cuda_complex_builtins.h>
// clang-format on

#include "../dialect/cudalint_dialect.h"

#include "cudalint/atomics.h"
#include "cudalint/device_library.h"
#include "cudalint/textures.h"
