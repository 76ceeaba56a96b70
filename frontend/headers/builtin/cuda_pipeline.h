// The C interface to asynchronous copies, as the PTX that it compiles to.
#pragma once

#include "cuda_awbarrier_primitives.h"

#define CUDALINT_CP_ASYNC(cache, bytes)                                                                                \
  if (size == bytes && zeroFill == 0)                                                                                  \
    asm volatile("cp.async." cache ".shared.global [%0], [%1], " #bytes ";" ::"r"(address), "l"(from) : "memory");     \
  else if (size == bytes)                                                                                              \
    asm volatile("cp.async." cache ".shared.global [%0], [%1], " #bytes ", %2;" ::"r"(address), "l"(from),             \
                 "r"(unsigned(bytes - zeroFill))                                                                       \
                 : "memory");

CUDALINT_DEVICE void __pipeline_memcpy_async(void *to, const void *from, size_t size, size_t zeroFill = 0) {
  unsigned address = __cvta_generic_to_shared(to);
  CUDALINT_CP_ASYNC("ca", 4)
  CUDALINT_CP_ASYNC("ca", 8)
  CUDALINT_CP_ASYNC("cg", 16)
}

CUDALINT_DEVICE void __pipeline_commit() { asm volatile("cp.async.commit_group;"); }

// The instruction needs a literal count; the simulator finishes each copy at once, so any count serves.
CUDALINT_DEVICE void __pipeline_wait_prior(size_t) { asm volatile("cp.async.wait_group 0;" ::: "memory"); }

CUDALINT_OPAQUE void __pipeline_arrive_on(__mbarrier_t *barrier);
