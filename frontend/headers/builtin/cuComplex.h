// Complex numbers as float2 and double2, and their arithmetic.
#pragma once

#define CU_COMPLEX_H_

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

#define CUDALINT_COMPLEX(Complex, Real, f)                                                                             \
  CUDALINT_ANYWHERE Complex make_##Complex(Real real, Real imaginary) { return {real, imaginary}; }                    \
  CUDALINT_ANYWHERE Real cuCreal##f(Complex a) { return a.x; }                                                         \
  CUDALINT_ANYWHERE Real cuCimag##f(Complex a) { return a.y; }                                                         \
  CUDALINT_ANYWHERE Real cuCabs##f(Complex a) { return hypot##f(a.x, a.y); }                                           \
  CUDALINT_ANYWHERE Complex cuConj##f(Complex a) { return {a.x, -a.y}; }                                               \
  CUDALINT_ANYWHERE Complex cuCadd##f(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; }                         \
  CUDALINT_ANYWHERE Complex cuCsub##f(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; }                         \
  CUDALINT_ANYWHERE Complex cuCmul##f(Complex a, Complex b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; } \
  CUDALINT_ANYWHERE Complex cuCfma##f(Complex a, Complex b, Complex c) { return cuCadd##f(cuCmul##f(a, b), c); }       \
  CUDALINT_ANYWHERE Complex cuCdiv##f(Complex a, Complex b) {                                                          \
    Real norm = b.x * b.x + b.y * b.y;                                                                                 \
    return cuCmul##f(a, {b.x / norm, -b.y / norm});                                                                    \
  }
CUDALINT_COMPLEX(cuFloatComplex, float, f)
CUDALINT_COMPLEX(cuDoubleComplex, double, )

CUDALINT_ANYWHERE cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
CUDALINT_ANYWHERE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) { return {a.x, a.y}; }
CUDALINT_ANYWHERE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) { return {(float)a.x, (float)a.y}; }
