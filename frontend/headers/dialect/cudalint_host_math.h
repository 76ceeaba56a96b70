// The min and max that nvcc offers to host code, constexpr here so that launch sizes built from them can be evaluated.
#pragma once

#define CUDALINT_MIN_MAX(specifiers, prefix, Result, Left, Right)                                                      \
  specifiers Result prefix##min(Left a, Right b) { return (Result)a < (Result)b ? (Result)a : (Result)b; }             \
  specifiers Result prefix##max(Left a, Right b) { return (Result)a > (Result)b ? (Result)a : (Result)b; }

#define CUDALINT_MIXED_MIN_MAX(specifiers, Wide, Narrow)                                                               \
  CUDALINT_MIN_MAX(specifiers, , Wide, Wide, Wide)                                                                     \
  CUDALINT_MIN_MAX(specifiers, , Wide, Wide, Narrow)                                                                   \
  CUDALINT_MIN_MAX(specifiers, , Wide, Narrow, Wide)

// Clang declares the overload for two ints itself on the device, so that one stands apart.
#define CUDALINT_MIN_MAX_BEYOND_INT(specifiers)                                                                        \
  CUDALINT_MIN_MAX(specifiers, , long, long, long)                                                                     \
  CUDALINT_MIN_MAX(specifiers, , long long, long long, long long)                                                      \
  CUDALINT_MIN_MAX(specifiers, , float, float, float)                                                                  \
  CUDALINT_MIXED_MIN_MAX(specifiers, unsigned, int)                                                                    \
  CUDALINT_MIXED_MIN_MAX(specifiers, unsigned long, long)                                                              \
  CUDALINT_MIXED_MIN_MAX(specifiers, unsigned long long, long long)                                                    \
  CUDALINT_MIXED_MIN_MAX(specifiers, double, float)

CUDALINT_MIN_MAX(__host__ constexpr, , int, int, int)
CUDALINT_MIN_MAX_BEYOND_INT(__host__ constexpr)
