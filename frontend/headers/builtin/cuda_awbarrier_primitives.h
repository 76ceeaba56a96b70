// The C interface to arrive-and-wait barriers, as the PTX that it compiles to.
#pragma once

typedef uint64_t __mbarrier_t, __mbarrier_token_t;

namespace __cudalint {

CUDALINT_DEVICE unsigned sharedAddress(const volatile void *pointer) {
  return __cvta_generic_to_shared(const_cast<const void *>(pointer));
}

CUDALINT_DEVICE uint64_t arrive(const void *barrier, unsigned count) {
  uint64_t token;
  asm volatile("mbarrier.arrive.shared.b64 %0, [%1], %2;"
               : "=l"(token)
               : "r"(sharedAddress(barrier)), "r"(count)
               : "memory");
  return token;
}

CUDALINT_DEVICE void expectBytes(const void *barrier, unsigned bytes) {
  asm volatile("mbarrier.expect_tx.shared.b64 [%0], %1;" ::"r"(sharedAddress(barrier)), "r"(bytes) : "memory");
}

} // namespace __cudalint

CUDALINT_DEVICE uint32_t __mbarrier_maximum_count() { return (1 << 14) - 1; }

CUDALINT_DEVICE void __mbarrier_init(__mbarrier_t *barrier, uint32_t expected) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(__cudalint::sharedAddress(barrier)), "r"(expected)
               : "memory");
}

CUDALINT_DEVICE void __mbarrier_inval(__mbarrier_t *) {}

CUDALINT_DEVICE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *barrier) { return __cudalint::arrive(barrier, 1); }

CUDALINT_DEVICE __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t *barrier) {
  __mbarrier_token_t token;
  asm volatile("mbarrier.arrive_drop.shared.b64 %0, [%1];"
               : "=l"(token)
               : "r"(__cudalint::sharedAddress(barrier))
               : "memory");
  return token;
}

#define CUDALINT_MBARRIER_TEST(name, Phase, modifier, constraint)                                                      \
  CUDALINT_DEVICE bool name(const __mbarrier_t *barrier, Phase phase, uint32_t = 0) {                                  \
    unsigned isOver;                                                                                                   \
    asm volatile("{ .reg .pred p; mbarrier.try_wait" modifier ".shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"       \
                 : "=r"(isOver)                                                                                        \
                 : "r"(__cudalint::sharedAddress(barrier)), constraint(phase)                                          \
                 : "memory");                                                                                          \
    return isOver;                                                                                                     \
  }
CUDALINT_MBARRIER_TEST(__mbarrier_test_wait, __mbarrier_token_t, "", "l")
CUDALINT_MBARRIER_TEST(__mbarrier_try_wait, __mbarrier_token_t, "", "l")
CUDALINT_MBARRIER_TEST(__mbarrier_test_wait_parity, unsigned, ".parity", "r")
CUDALINT_MBARRIER_TEST(__mbarrier_try_wait_parity, unsigned, ".parity", "r")
