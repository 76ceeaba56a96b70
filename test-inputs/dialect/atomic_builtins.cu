// The __nv_atomic built-ins, which never race with each other.
#if !defined(__CUDACC_DEVICE_ATOMIC_BUILTINS__) || !defined(__NVCC__) || __GNUC__ < 6
#error "nvcc's macros are missing"
#endif

__global__ void tally(int *out, float *sum, const int *in) {
  __shared__ int count, largest;
  if (threadIdx.x == 0) {
    __nv_atomic_store_n(&count, 0, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK);
    largest = 0;
  }
  __syncthreads();
  int value = in[threadIdx.x], expected = 0, before;
  __nv_atomic_add(&count, value, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK);
  value += __nv_atomic_fetch_max(&largest, value, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK);
  __syncthreads();
  __nv_atomic_fetch_add(sum, 1.f, __NV_ATOMIC_RELAXED); // expect: atomic-contention
  __nv_atomic_thread_fence(__NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_compare_exchange_n(out, &expected, count, false, __NV_ATOMIC_ACQ_REL, __NV_ATOMIC_ACQUIRE);
  __nv_atomic_exchange(out + 1, &value, &before, __NV_ATOMIC_RELAXED);
  __nv_atomic_xor(out + 2, before + __nv_atomic_load_n(out + 3, __NV_ATOMIC_ACQUIRE), __NV_ATOMIC_RELEASE);
}

void run(int *ints, float *sum) { tally<<<1, 64>>>(ints, sum, ints + 64); }
