// checks: shared-out-of-bounds
#define T threadIdx.x
__global__ void halo(const float *in, float *out) {
    __shared__ float s[64];
    s[T] = in[T]; __syncthreads();
    out[T] = s[T + 1]; // expect: shared-out-of-bounds
    out[T + 64] = s[(int)T - 1]; // expect: shared-out-of-bounds
}
__global__ void no_size_given(float *out) {
    extern __shared__ float d[];
    d[T] = T; // expect: shared-out-of-bounds
    __syncthreads();
    if (out[0] > 0) out[T] = d[0]; // expect: shared-out-of-bounds
}
__global__ void guarded(const float *in, float *out) {
    __shared__ float s[64];
    s[T] = in[T]; __syncthreads();
    out[T] = T < 63 ? s[T + 1] : 0;
}
__global__ void count_not_known(const float *in, float *out, int n) {
    __shared__ float s[16];
    if (T < n) s[T] = in[T];
    __syncthreads();
    for (int i = 0; i < n; i++) out[T] += s[i];
}
__global__ void size_not_known(float *out) { extern __shared__ float d[]; d[T] = T; __syncthreads(); out[T] = d[0]; }
__global__ void size_follows_block(float *out) { extern __shared__ float d[]; d[T] = T; __syncthreads(); out[T] = d[0]; }

void run(float *a, float *b, int n) {
    halo<<<1, 64>>>(a, b); no_size_given<<<1, 64>>>(b); guarded<<<1, 64>>>(a, b); count_not_known<<<1, 64>>>(a, b, n);
    size_not_known<<<1, 64, n>>>(b);
    const int threads = n > 5 ? 256 : 64;
    size_t bytes = 256;
    if (n > 5) bytes = 1024;
    size_follows_block<<<1, threads, bytes>>>(b);
}
