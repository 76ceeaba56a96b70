// Correct kernels that copy asynchronously through the toolkit's interfaces.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_pipeline.h>

#pragma nv_diag_suppress static_var_with_dynamic_init
namespace cg = cooperative_groups;
constexpr int kThreads = 64, kTiles = 8;

__global__ void by_primitives(const int *in, int *out) {
  __shared__ int s[2][kThreads];
  const int t = threadIdx.x;
  __pipeline_memcpy_async(&s[0][t], in + t, 4);
  __pipeline_commit(); // needed
  for (int tile = 0; tile < kTiles; ++tile) {
    __pipeline_memcpy_async(&s[(tile + 1) % 2][t], in + (tile + 1) * kThreads + t, 4);
    __pipeline_commit();      // needed
    __pipeline_wait_prior(1); // needed
    __syncthreads();          // needed
    out[tile * kThreads + t] = s[tile % 2][kThreads - 1 - t];
    __syncthreads(); // needed
  }
}

__global__ void by_group(const int *in, int *out) {
  __shared__ int s[kThreads];
  const auto block = cg::this_thread_block();
  cg::memcpy_async(block, s, in, cuda::aligned_size_t<4>(sizeof s));
  cg::wait(block); // needed
  out[threadIdx.x] = s[kThreads - 1 - threadIdx.x];
}

__global__ void by_own_pipeline(const int *in, int *out) {
  __shared__ int s[2][kThreads];
  const int t = threadIdx.x;
  auto pipe = cuda::make_pipeline();
  for (int tile = 0; tile <= kTiles; ++tile) {
    pipe.producer_acquire();
    cuda::memcpy_async(&s[tile % 2][t], in + tile * kThreads + t, cuda::aligned_size_t<4>(4), pipe);
    pipe.producer_commit();
    if (tile == 0)
      continue;
    pipe.consumer_wait(); // needed
    out[tile * kThreads + t] = s[(tile - 1) % 2][t];
    pipe.consumer_release();
  }
}

__global__ void by_block_pipeline(const int *in, int *out) {
  __shared__ int s[2][kThreads];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const auto block = cg::this_thread_block();
  auto pipe = cuda::make_pipeline(block, &state);
  for (int tile = 0; tile <= kTiles; ++tile) {
    pipe.producer_acquire(); // needed
    cuda::memcpy_async(block, s[tile % 2], in + tile * kThreads, cuda::aligned_size_t<4>(sizeof s[0]), pipe);
    pipe.producer_commit();
    if (tile == 0)
      continue;
    pipe.consumer_wait(); // needed
    out[tile * kThreads + threadIdx.x] = s[(tile - 1) % 2][kThreads - 1 - threadIdx.x];
    pipe.consumer_release(); // needed
  }
}

__global__ void by_barrier(const int *in, int *out) {
  __shared__ int s[kThreads];
  __shared__ cuda::barrier<cuda::thread_scope_block> full;
  const auto block = cg::this_thread_block();
  if (threadIdx.x == 0)
    init(&full, kThreads);
  block.sync(); // needed
  cuda::memcpy_async(block, s, in, cuda::aligned_size_t<4>(sizeof s), full);
  full.arrive_and_wait(); // needed
  out[threadIdx.x] = s[kThreads - 1 - threadIdx.x];
}

__global__ void in_bulk(const int *in, int *out) {
  namespace bulk = cuda::device::experimental;
  __shared__ alignas(16) int s[kThreads];
  __shared__ cuda::barrier<cuda::thread_scope_block> full;
  if (threadIdx.x == 0)
    init(&full, 1);
  __syncthreads(); // needed
  for (int tile = 0; tile < kTiles; ++tile) {
    if (threadIdx.x == 0) {
      bulk::cp_async_bulk_global_to_shared(s, in + tile * kThreads, sizeof s, full);
      (void)cuda::device::barrier_arrive_tx(full, 1, sizeof s); // needed
    }
    full.wait_parity(tile % 2); // needed
    s[threadIdx.x] += 1;
    bulk::fence_proxy_async_shared_cta();
    __syncthreads(); // needed
    if (threadIdx.x == 0) {
      bulk::cp_async_bulk_shared_to_global(out + tile * kThreads, s, sizeof s);
      bulk::cp_async_bulk_commit_group();       // needed
      bulk::cp_async_bulk_wait_group_read<0>(); // needed
    }
  }
}

void run(const int *in, int *out) {
  by_primitives<<<1, kThreads>>>(in, out);
  by_group<<<1, kThreads>>>(in, out);
  by_own_pipeline<<<1, kThreads>>>(in, out);
  by_block_pipeline<<<1, kThreads>>>(in, out);
  by_barrier<<<1, kThreads>>>(in, out);
  in_bulk<<<1, kThreads>>>(in, out);
}
