// The library headers that most CUDA files include, parsed once into the precompiled prelude.
#pragma once

#if __has_include(<vector>)
#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <functional>
#include <iomanip>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <random>
#include <sstream>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>
#endif

#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#if __has_include(<cuda_fp4.h>)
#include <cuda_fp4.h>
#endif
#if __has_include(<cuda_fp8.h>)
#include <cuda_fp8.h>
#endif
#include <mma.h>

// These can shuffle a `half` only if its header came first.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
