// The C interface to arrive-and-wait barriers, as opaque calls.
#pragma once

typedef uint64_t __mbarrier_t, __mbarrier_token_t;

CUDALINT_OPAQUE void __mbarrier_init(__mbarrier_t *barrier, uint32_t expected);
CUDALINT_OPAQUE void __mbarrier_inval(__mbarrier_t *barrier);
CUDALINT_OPAQUE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *barrier);
CUDALINT_OPAQUE __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t *barrier);
CUDALINT_OPAQUE bool __mbarrier_test_wait(__mbarrier_t *barrier, __mbarrier_token_t token);
CUDALINT_OPAQUE bool __mbarrier_try_wait(__mbarrier_t *barrier, __mbarrier_token_t token, uint32_t nanoseconds);
CUDALINT_OPAQUE bool __mbarrier_try_wait_parity(__mbarrier_t *barrier, bool parity, uint32_t nanoseconds);
