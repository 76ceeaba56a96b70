// checks: divergent-barrier
#define T threadIdx.x
__global__ void inside_the_guard(const float *in, float *out) {
    __shared__ float s[64];
    s[T] = in[T]; __syncthreads();
    for (int d = 32; d; d /= 2)
        if (T < d) { s[T] += s[T + d]; __syncthreads(); } // expect: divergent-barrier
    out[T] = s[0];
}
__global__ void partly_filled_block(const float *in, float *out, int n) {
    __shared__ float s[64];
    const int i = blockIdx.x * 64 + T;
    if (i < n) { s[T] = in[i]; __syncthreads(); } // expect: divergent-barrier
    out[i] = s[0];
}
__global__ void uneven_loop(float *out) {
    for (int i = T; i < 100; i += 64) { out[i] = 0; __syncthreads(); } // expect: divergent-barrier
    out[100 + T] = 1;
}
__global__ void after_a_return(const float *in, float *out, int n) {
    __shared__ float s[64];
    const int i = blockIdx.x * 64 + T;
    if (i >= n) { out[i] = 0; return; }
    s[T] = in[i]; __syncthreads(); out[i] = s[0];
}
__global__ void nothing_follows(const float *in, float *out, int n) {
    __shared__ float s[64];
    if (blockIdx.x * 64 + T < n) { s[T] = in[T]; __syncthreads(); out[T] = s[0]; }
}
__global__ void uniform_conditions(const int *in, float *out) {
    if (blockIdx.x == 0) __syncthreads();
    if (in[blockIdx.x] > 0) __syncthreads();
    out[T] = 0;
}
__global__ void size_not_known(float *out, int n) { if (T < n) __syncthreads(); out[T] = 0; }

void run(float *a, float *b, int *c, int n) {
    inside_the_guard<<<1, 64>>>(a, b); partly_filled_block<<<2, 64>>>(a, b, 100); uneven_loop<<<1, 64>>>(b);
    after_a_return<<<2, 64>>>(a, b, 100); nothing_follows<<<2, 64>>>(a, b, 100); uniform_conditions<<<2, 64>>>(c, b);
    size_not_known<<<1, 1024>>>(b, n);
}
