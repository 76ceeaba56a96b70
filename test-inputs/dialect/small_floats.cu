// Half, bfloat16, 8-bit floats, complex numbers and random draws.
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <curand_kernel.h>
#include <math_constants.h>

static_assert(sizeof(half) == 2 && alignof(half2) == 4 && sizeof(nv_bfloat162) == 4 && sizeof(__nv_fp8x4_e4m3) == 4, "");
static_assert(sizeof(curandState) == 48 && sizeof(curandStatePhilox4_32_10_t) == 64, "");

__global__ void mix(half2 *out, const half2 *pairs, const nv_bfloat16 *brains, const __nv_fp8_e4m3 *bytes) {
  half2 pair = __hfma2(pairs[threadIdx.x], __float2half2_rn(2.f), h2exp(pairs[0]));
  half low = __low2half(pair) * __float2half(float(brains[threadIdx.x]) + float(bytes[threadIdx.x]));
  out[threadIdx.x] = __halves2half2(__shfl_down_sync(~0u, low, 1), __hmax(low, pair.y));
}

__global__ void rotate(cuComplex *points) {
  curandState state;
  curand_init(7, threadIdx.x, 0, &state);
  float angle = curand_uniform(&state) * CUDART_PI_F;
  points[threadIdx.x] = cuCmulf(points[threadIdx.x], make_cuComplex(cosf(angle), sinf(angle)));
}

void run(half2 *pairs, nv_bfloat16 *brains, __nv_fp8_e4m3 *bytes, cuComplex *points) {
  mix<<<1, 64>>>(pairs, pairs + 64, brains, bytes);
  rotate<<<1, 64>>>(points);
}
