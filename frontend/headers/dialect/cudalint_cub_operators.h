// The operators of CUB 2, which CUB 3 has removed. A file's own definitions in `cub` take precedence.
#pragma once

#include <type_traits>

#define CUDALINT_CUB_OPERATOR(name, result)                                                                            \
  struct name {                                                                                                        \
    template <class Left, class Right>                                                                                 \
    __host__ __device__ auto operator()(const Left &a, const Right &b) const ->                                        \
        typename std::decay<decltype(result)>::type {                                                                  \
      return result;                                                                                                   \
    }                                                                                                                  \
  };

namespace __cudalint_cub {
CUDALINT_CUB_OPERATOR(Sum, a + b)
CUDALINT_CUB_OPERATOR(Difference, a - b)
CUDALINT_CUB_OPERATOR(Min, b < a ? b : a)
CUDALINT_CUB_OPERATOR(Max, a < b ? b : a)
CUDALINT_CUB_OPERATOR(Equality, a == b)
CUDALINT_CUB_OPERATOR(Inequality, a != b)
} // namespace __cudalint_cub

namespace cub {
using namespace __cudalint_cub;
}
