// Bodies for the integer functions that kernels index with, which Clang leaves to libdevice or to assembly.
#pragma once

#define CUDALINT_LIBDEVICE_MIN_MAX(prefix, Ty)                                                                         \
  CUDALINT_DEVICE Ty __nv_##prefix##min(Ty a, Ty b) { return a < b ? a : b; }                                          \
  CUDALINT_DEVICE Ty __nv_##prefix##max(Ty a, Ty b) { return a > b ? a : b; }

extern "C" {
CUDALINT_LIBDEVICE_MIN_MAX(, int)
CUDALINT_LIBDEVICE_MIN_MAX(u, unsigned)
CUDALINT_LIBDEVICE_MIN_MAX(ll, long long)
CUDALINT_LIBDEVICE_MIN_MAX(ull, unsigned long long)
CUDALINT_DEVICE int __nv_abs(int a) { return a < 0 ? -a : a; }
CUDALINT_DEVICE long long __nv_llabs(long long a) { return a < 0 ? -a : a; }
CUDALINT_DEVICE int __nv_mul24(int a, int b) { return (unsigned)(a << 8 >> 8) * (unsigned)(b << 8 >> 8); }
CUDALINT_DEVICE unsigned __nv_umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
CUDALINT_DEVICE int __nv_mulhi(int a, int b) { return (long long)a * b >> 32; }
CUDALINT_DEVICE unsigned __nv_umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
}

CUDALINT_DEVICE unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return ((unsigned long long)high << 32 | low) << (shift < 32 ? shift : 32) >> 32;
}
CUDALINT_DEVICE unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return ((unsigned long long)high << 32 | low) >> (shift < 32 ? shift : 32);
}
CUDALINT_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_lc(low, high, shift % 32);
}
CUDALINT_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, shift % 32);
}
