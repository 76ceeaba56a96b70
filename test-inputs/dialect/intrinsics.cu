// Cache hints, warp intrinsics with and without _sync, atomics, and host-side min and max.
static_assert(__CUDACC_VER_MAJOR__ >= 12, "nvcc's version macros are defined");
static_assert(alignof(float4) == 16 && alignof(short4) == 8 && sizeof(float3) == 12 && alignof(uchar2) == 2, "");

__managed__ int launches;
struct Scale {
  float factor;
};

__global__ void hinted(float4 *out, const float4 *in, const __grid_constant__ Scale scale) {
  float4 a = __ldcs(in + threadIdx.x), b = __ldlu(in + 64 + threadIdx.x);
  __stwb(out + threadIdx.x, make_float4(a.x * scale.factor, rsqrtf(a.y), __expf(b.z), max(b.w, 0.f)));
}

__global__ void warps(unsigned *out, const unsigned *in) {
  unsigned value = __ldg(in + __umul24(threadIdx.x, 1));
  value += __shfl_down(value, 1) + __ballot(value > 3) + __shfl_xor_sync(~0u, value, 2);
  out[threadIdx.x] = __reduce_add_sync(~0u, value) + __dp4a(value, value, 0u) + __vimax3_u32(value, 1, 2);
  atomicMax(out + 64, __funnelshift_l(value, value, 3));
  atomicAdd(&launches, 1);
}

void run(float4 *vectors, unsigned *words, int count) {
  hinted<<<max(count / 64, 1), 64>>>(vectors, vectors + 128, Scale{2});
  warps<<<1, min(64u, 128)>>>(words, words + 128);
  cudaThreadSynchronize();
}
