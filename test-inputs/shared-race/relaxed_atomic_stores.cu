// Correct: the stores are atomic, so any one of them may win.
#include <cuda/atomic>

__global__ void relaxedAtomicStores(const float *in, float *out) {
  __shared__ int chosen;
  cuda::atomic_ref<int, cuda::thread_scope_block>(chosen).store(threadIdx.x, cuda::memory_order_relaxed);
  __syncthreads();
  out[threadIdx.x] = in[chosen];
}

void launchRelaxedAtomicStores(const float *in, float *out) { relaxedAtomicStores<<<1, 64>>>(in, out); }
