// Correct: a release store and an acquire load hand the value from one warp to another.
#include <cuda/atomic>

__global__ void flagIsAtomicRef(const float *in, float *out) {
  __shared__ float value;
  __shared__ int ready;
  if (threadIdx.x == 0)
    ready = 0;
  __syncthreads();
  cuda::atomic_ref<int, cuda::thread_scope_block> flag(ready);
  if (threadIdx.x == 0) {
    value = in[0];
    flag.store(1, cuda::memory_order_release);
  }
  if (threadIdx.x == 32) {
    while (!flag.load(cuda::memory_order_acquire)) {
    }
    out[0] = value;
  }
}

void launchFlagIsAtomicRef(const float *in, float *out) { flagIsAtomicRef<<<1, 64>>>(in, out); }
