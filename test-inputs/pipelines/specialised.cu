// Correct kernels in which warps have different jobs.
#include <cooperative_groups.h>
#include <cstdint>

__device__ unsigned address(const void *p) { return __cvta_generic_to_shared(p); }
__device__ void sync_at(int id, int threads) { asm volatile("bar.sync %0, %1;" ::"r"(id), "r"(threads) : "memory"); }
__device__ void pass_by(int id, int threads) { asm volatile("bar.arrive %0, %1;" ::"r"(id), "r"(threads) : "memory"); }
__device__ void start(uint64_t &bar, int count) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(address(&bar)), "r"(count));
}
__device__ void arrive(uint64_t &bar) { asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(address(&bar))); }
__device__ void expect(uint64_t &bar, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(address(&bar)), "r"(bytes));
}
__device__ void wait(uint64_t &bar, int parity) {
  asm volatile("{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @p bra done; bra again; done: }"
               ::"r"(address(&bar)), "r"(parity) : "memory");
}
__device__ void load(void *to, const void *map, int at, uint64_t &bar) {
  asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, 0}], [%3];"
               ::"r"(address(to)), "l"(map), "r"(at), "r"(address(&bar)) : "memory");
}
__device__ bool is_elected() {
  int elected = 0;
  asm volatile("{ .reg .pred p; elect.sync _|p, -1; @p mov.s32 %0, 1; }" : "+r"(elected));
  return elected;
}
// Rows of 128 bytes, swizzled.
__device__ uint64_t describe(const void *tile) { return (address(tile) & 0x3FFFF) >> 4 | 64ull << 32 | 1ull << 62; }

// The consumer comes first in the source, and so in the simulation.
__global__ void by_named_barriers(const int *in, int *out) {
  __shared__ int s[32];
  const int lane = threadIdx.x % 32;
  if (threadIdx.x >= 32) {
    for (int tile = 0; tile < 4; ++tile) {
      pass_by(2, 64); // needed
      sync_at(1, 64); // needed
      out[tile * 32 + lane] = s[31 - lane];
    }
  } else {
    for (int tile = 0; tile < 4; ++tile) {
      sync_at(2, 64); // needed
      s[lane] = in[tile * 32 + lane];
      pass_by(1, 64); // needed
    }
  }
}

constexpr int kStages = 3;

__global__ void product(const void *a_map, const void *b_map, float *out, int depth) {
  const int tiles = depth / 64;
  __shared__ alignas(1024) char a[kStages][64 * 128], b[kStages][8 * 128];
  __shared__ uint64_t full[kStages], empty[kStages];
  for (int stage = 0; stage < kStages && threadIdx.x == 0; ++stage) {
    start(full[stage], 1);
    start(empty[stage], 1);
  }
  __syncthreads(); // needed
  if (threadIdx.x >= 128) {
    if (!is_elected())
      return;
    for (int tile = 0; tile < tiles; ++tile) {
      const int stage = tile % kStages;
      wait(empty[stage], tile / kStages % 2 ^ 1);      // needed
      expect(full[stage], sizeof a[0] + sizeof b[0]); // needed
      load(a[stage], a_map, tile * 64, full[stage]);
      load(b[stage], b_map, tile * 64, full[stage]);
    }
    return;
  }
  float d[4] = {};
  for (int tile = 0; tile < tiles; ++tile) {
    const int stage = tile % kStages;
    wait(full[stage], tile / kStages % 2); // needed
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
    for (int k = 0; k < 4; ++k)
      asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %5, 1, 1, 1, 0, 0;"
                   : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
                   : "l"(describe(a[stage]) + 2 * k), "l"(describe(b[stage]) + 2 * k));
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); // needed
    asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory"); // needed
    if (threadIdx.x == 0)
      arrive(empty[stage]);
  }
  out[threadIdx.x] = d[0] + d[1] + d[2] + d[3];
}

__global__ void __cluster_dims__(2, 1, 1) in_cluster(const int *in, int *out) {
  __shared__ int s[64];
  s[threadIdx.x] = in[threadIdx.x];
  cooperative_groups::this_cluster().sync(); // needed
  out[threadIdx.x] = s[63 - threadIdx.x];
}

void run(const int *in, int *out, const void *a_map, const void *b_map, float *sums, int depth) {
  by_named_barriers<<<1, 64>>>(in, out);
  product<<<1, 160>>>(a_map, b_map, sums, depth);
  in_cluster<<<2, 64>>>(in, out);
}
