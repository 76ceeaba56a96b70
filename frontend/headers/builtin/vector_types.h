// The vector types with their make_ functions, and dim3.
#pragma once

#include "host_defines.h"

#define CUDALINT_VECTOR4(name, Ty, alignment)                                                                          \
  struct __align__(alignment) name {                                                                                   \
    Ty x, y, z, w;                                                                                                     \
  };                                                                                                                   \
  CUDALINT_ANYWHERE name make_##name(Ty x, Ty y, Ty z, Ty w) { return {x, y, z, w}; }

#define CUDALINT_VECTORS(name, Ty)                                                                                     \
  struct name##1 { Ty x; };                                                                                            \
  struct __align__(2 * sizeof(Ty)) name##2 { Ty x, y; };                                                               \
  struct name##3 { Ty x, y, z; };                                                                                      \
  CUDALINT_ANYWHERE name##1 make_##name##1(Ty x) { return {x}; }                                                       \
  CUDALINT_ANYWHERE name##2 make_##name##2(Ty x, Ty y) { return {x, y}; }                                              \
  CUDALINT_ANYWHERE name##3 make_##name##3(Ty x, Ty y, Ty z) { return {x, y, z}; }                                     \
  CUDALINT_VECTOR4(name##4, Ty, sizeof(Ty) < 4 ? 4 * sizeof(Ty) : 16)

#define CUDALINT_WIDE_VECTORS(name, Ty)                                                                                \
  CUDALINT_VECTORS(name, Ty)                                                                                           \
  CUDALINT_VECTOR4(name##4_16a, Ty, 16)                                                                                \
  CUDALINT_VECTOR4(name##4_32a, Ty, 32)

CUDALINT_VECTORS(char, signed char)
CUDALINT_VECTORS(uchar, unsigned char)
CUDALINT_VECTORS(short, short)
CUDALINT_VECTORS(ushort, unsigned short)
CUDALINT_VECTORS(int, int)
CUDALINT_VECTORS(uint, unsigned)
CUDALINT_VECTORS(float, float)
CUDALINT_WIDE_VECTORS(long, long)
CUDALINT_WIDE_VECTORS(ulong, unsigned long)
CUDALINT_WIDE_VECTORS(longlong, long long)
CUDALINT_WIDE_VECTORS(ulonglong, unsigned long long)
CUDALINT_WIDE_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;
  __host__ __device__ constexpr dim3(unsigned vx = 1, unsigned vy = 1, unsigned vz = 1) : x(vx), y(vy), z(vz) {}
  __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
};

// Clang declares these conversions and leaves their bodies to whoever defines the two types.
#define CUDALINT_INDEX_CONVERSIONS(variable)                                                                           \
  CUDALINT_DEVICE __cuda_builtin_##variable##_t::operator dim3() const { return dim3(x, y, z); }                       \
  CUDALINT_DEVICE __cuda_builtin_##variable##_t::operator uint3() const { return {x, y, z}; }
CUDALINT_INDEX_CONVERSIONS(threadIdx)
CUDALINT_INDEX_CONVERSIONS(blockIdx)
CUDALINT_INDEX_CONVERSIONS(blockDim)
CUDALINT_INDEX_CONVERSIONS(gridDim)
