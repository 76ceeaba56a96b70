// The prelude used with a CUDA toolkit: Clang's own wrapper, and then the parts of nvcc's dialect that it lacks.
#pragma once

#include "cudalint_hide_clang_intrinsics.h"

#include <__clang_cuda_runtime_wrapper.h>

// nvcc includes these implicitly; host code relies on that for isfinite, assert and clock.
#include <assert.h>
#include <math.h>
#include <time.h>

#include "cudalint_dialect.h"
