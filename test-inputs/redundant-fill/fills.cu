// checks: redundant-fill
#define T threadIdx.x
#define USE __syncthreads(); out[T] = s[T % 8] + s[(T + 1) % 8];
__global__ void everyone_zeroes(float *out) { __shared__ float s[64]; for (int i = 0; i < 64; i++) s[i] = 0; USE } // expect: redundant-fill
__global__ void everyone_copies(const float *in, float *out) { __shared__ float s[64]; memcpy(s, in, sizeof s); USE } // expect: redundant-fill
__global__ void every_row_loads(const float *in, float *out) { __shared__ float s[32]; s[T] = in[T]; USE } // expect: redundant-fill
__global__ void few_elements(const float *in, float *out) { __shared__ float s[8]; for (int i = 0; i < 8; i++) s[i] = in[i]; USE }
__global__ void shared_out(const float *in, float *out) { __shared__ float s[512]; for (int i = T; i < 512; i += blockDim.x) s[i] = in[i]; USE }
__global__ void each_warp_stores_its_sum(const float *in, float *out) {
    __shared__ float s[32];
    float v = in[T];
    for (int d = 16; d; d /= 2) v += __shfl_xor_sync(~0u, v, d);
    s[T / 32] = v; USE
}
__global__ void zeroed_and_then_stored_by_its_warp(float *out) {
    __shared__ float s[32];
    if (T < 32) s[T] = 0;
    s[T / 32] = 0; USE
}
void run(float *a, float *b) {
    everyone_zeroes<<<1, 128>>>(b); everyone_copies<<<1, 128>>>(a, b); every_row_loads<<<1, dim3(32, 16)>>>(a, b);
    zeroed_and_then_stored_by_its_warp<<<1, 1024>>>(b);
    few_elements<<<1, 128>>>(a, b); shared_out<<<1, 128>>>(a, b); each_warp_stores_its_sum<<<1, 1024>>>(a, b);
}
