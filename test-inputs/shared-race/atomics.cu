// Atomics and flags, which order accesses without a barrier.
#include <cuda/atomic>
using BlockAtomic = cuda::atomic_ref<int, cuda::thread_scope_block>;

// cudalint: block(64)
__global__ void atomicAndPlainLoads(const int *in, int *out) {
  __shared__ int s;
  if (threadIdx.x == 0)
    s = in[0];
  __syncthreads();
  out[threadIdx.x] = threadIdx.x < 32 ? BlockAtomic(s).load(cuda::memory_order_relaxed) : s;
}

// cudalint: block(64)
__global__ void plainLoadBesideAtomics(int *out) {
  __shared__ int s;
  if (threadIdx.x == 0)
    s = 0;
  __syncthreads();
  BlockAtomic(s).fetch_add(1, cuda::memory_order_relaxed);
  out[threadIdx.x] = s; // expect: shared-race
}

// cudalint: block(64)
__global__ void atomicsInAssembly(int *out) {
  __shared__ int s;
  if (threadIdx.x == 0)
    s = 0;
  __syncthreads();
  const unsigned at = __cvta_generic_to_shared(&s);
  asm volatile("red.shared.add.s32 [%0], 1;" ::"r"(at) : "memory");
  asm volatile("ld.relaxed.cta.shared.s32 %0, [%1];" : "=r"(out[threadIdx.x]) : "r"(at) : "memory");
}

// The consumer comes first in the source, and keeps what it has seen in a variable.
// cudalint: block(64)
__global__ void flagIsOneBit(const int *in, int *out) {
  __shared__ int value;
  __shared__ volatile unsigned state;
  if (threadIdx.x == 0)
    state = 0;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (bool isReady = false; !isReady;)
      if (state & 4)
        isReady = true;
    __threadfence_block();
    out[0] = value;
  } else if (threadIdx.x == 32) {
    value = in[0];
    __threadfence_block();
    state = 4;
  }
}

// cudalint: block(64)
__global__ void flagIsTestedOnce(const int *in, int *out) {
  __shared__ int value;
  __shared__ volatile int ready;
  if (threadIdx.x == 0)
    ready = 0;
  __syncthreads();
  if (threadIdx.x == 0) {
    value = in[0];
    __threadfence_block();
    ready = 1;
  }
  if (threadIdx.x == 32 && ready) {
    __threadfence_block();
    out[0] = value;
  }
}

// cudalint: block(64)
__global__ void flagIsInGlobalMemory(const int *in, int *out, volatile int *ready) {
  __shared__ int value;
  if (threadIdx.x == 0) {
    value = in[0];
    __threadfence();
    ready[blockIdx.x] = 1;
  }
  if (threadIdx.x == 32) {
    while (!ready[blockIdx.x]) {
    }
    __threadfence();
    out[0] = value;
  }
}

// A loop that retries an update waits for nobody.
// cudalint: block(64)
__global__ void retriesAnUpdate(const int *in, int *out) {
  __shared__ int s[64];
  s[threadIdx.x] = in[threadIdx.x];
  const int mine = s[63 - threadIdx.x]; // expect: shared-race
  for (int seen = *out, was = ~seen; was != seen;)
    was = seen, seen = atomicCAS(out, was, was * mine);
}

// cudalint: block(64)
__global__ void lockOfTheBlock(int *out) {
  __shared__ int lock, sum;
  if (threadIdx.x == 0)
    lock = sum = 0;
  __syncthreads();
  while (atomicCAS_block(&lock, 0, 1)) {
  }
  __threadfence_block();
  sum += threadIdx.x;
  __threadfence_block();
  atomicExch_block(&lock, 0);
  __syncthreads();
  *out = sum;
}

// cudalint: block(64)
__global__ void countingSemaphore(int *out) {
  __shared__ int permits, sum;
  if (threadIdx.x == 0)
    permits = 1, sum = 0;
  __syncthreads();
  while (atomicSub(&permits, 1) <= 0)
    atomicAdd(&permits, 1);
  __threadfence_block();
  out[threadIdx.x] = ++sum;
  __threadfence_block();
  atomicAdd(&permits, 1);
}

// A loop that takes tickets waits for nobody.
// cudalint: block(64)
__global__ void takesTickets(const int *in, int *out, int *next) {
  __shared__ int s[64];
  s[threadIdx.x] = in[threadIdx.x];
  const int mine = s[63 - threadIdx.x]; // expect: shared-race
  for (int ticket; (ticket = atomicAdd(next, 1)) < 1000;)
    out[ticket] = mine;
}
