// Volta's match intrinsics and __nanosleep, under the name by which Clang's intrinsics header includes them.
#pragma once

#define CUDALINT_MATCH(Ty, Bits, width)                                                                                \
  CUDALINT_DEVICE unsigned __match_any_sync(unsigned mask, Ty value) {                                                 \
    return __match##width##_any_sync(mask, __cudalint::bitCast<Bits>(value));                                          \
  }                                                                                                                    \
  CUDALINT_DEVICE unsigned __match_all_sync(unsigned mask, Ty value, int *allSame) {                                   \
    return __match##width##_all_sync(mask, __cudalint::bitCast<Bits>(value), allSame);                                 \
  }

CUDALINT_MATCH(int, unsigned, 32)
CUDALINT_MATCH(unsigned, unsigned, 32)
CUDALINT_MATCH(float, unsigned, 32)
CUDALINT_MATCH(long, unsigned long, 64)
CUDALINT_MATCH(unsigned long, unsigned long, 64)
CUDALINT_MATCH(long long, unsigned long long, 64)
CUDALINT_MATCH(unsigned long long, unsigned long long, 64)
CUDALINT_MATCH(double, unsigned long long, 64)

CUDALINT_DEVICE void __nanosleep(unsigned nanoseconds) { asm volatile("nanosleep.u32 %0;" ::"r"(nanoseconds)); }
