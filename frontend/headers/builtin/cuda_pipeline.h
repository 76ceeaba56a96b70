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

// The real instruction needs a literal, so the toolkit leaves at most 8 groups pending.
CUDALINT_DEVICE void __pipeline_wait_prior(size_t prior) {
  asm volatile("cp.async.wait_group %0;" ::"r"(unsigned(prior < 8 ? prior : 8)) : "memory");
}

CUDALINT_DEVICE void __pipeline_arrive_on(__mbarrier_t *barrier) {
  asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(__cudalint::sharedAddress(barrier)) : "memory");
}

namespace __cudalint {

struct OneThread {
  __device__ unsigned thread_rank() const { return 0; }
  __device__ unsigned size() const { return 1; }
};

// Each thread of the group copies every so many pieces. Only aligned pieces that go to shared memory are asynchronous.
template <size_t Alignment, class Group>
CUDALINT_DEVICE void copyInPieces(const Group &group, void *to, const void *from, size_t bytes) {
  constexpr size_t kPiece = Alignment < 16 ? Alignment : 16;
  for (size_t done = group.thread_rank() * kPiece; done < bytes; done += group.size() * kPiece)
    if (kPiece >= 4 && __isShared(to) && !__isShared(from))
      __pipeline_memcpy_async((char *)to + done, (const char *)from + done, kPiece);
    else
      __builtin_memcpy(__builtin_assume_aligned((char *)to + done, kPiece), (const char *)from + done, kPiece);
}

// What a copy's types promise: a size may be a `cuda::aligned_size_t`.
template <class Ty> constexpr size_t alignmentOfElement = alignof(Ty);
template <> constexpr size_t alignmentOfElement<void> = 1;
template <class Size, class = void> constexpr size_t alignmentOfSize = 1;
template <class Size> constexpr size_t alignmentOfSize<Size, decltype(void(Size::align))> = Size::align;
template <class Ty, class Size>
constexpr size_t alignmentOfCopy =
    alignmentOfElement<Ty> > alignmentOfSize<Size> ? alignmentOfElement<Ty> : alignmentOfSize<Size>;

} // namespace __cudalint
