// checks: uninitialized-shared
#define T threadIdx.x
__global__ void partly_filled_block(const float *in, float *out, int n) {
    __shared__ float s[64];
    if (blockIdx.x * 64 + T < n) s[T] = in[blockIdx.x * 64 + T];
    __syncthreads();
    for (int d = 32; d; d /= 2) {
        if (T < d) s[T] += s[T + d]; // expect: uninitialized-shared
        __syncthreads();
    }
    if (T == 0) out[blockIdx.x] = s[0];
}
__global__ void never_zeroed(const int *in, int *out) {
    __shared__ int s[64];
    s[T] += in[T]; // expect: uninitialized-shared
    __syncthreads();
    out[T] = s[63 - T];
}
__global__ void counter_never_zeroed(int *out) {
    __shared__ int count;
    atomicAdd(&count, 1); // expect: uninitialized-shared
    __syncthreads();
    if (T == 0) out[0] = count;
}
__global__ void read_but_dropped(const float *in, float *out) {
    __shared__ float s[64];
    if (T < 2) s[T] = in[T];
    __syncthreads();
    float v = s[T];
    v += __shfl_down_sync(~0u, v, 1);
    if (T == 0) out[0] = v;
}
__global__ void filled_by_data(const int *index, float *out) {
    __shared__ float s[64];
    s[index[T]] = T; __syncthreads(); out[T] = s[T];
}
__global__ void count_not_known(const float *in, float *out, int n) {
    extern __shared__ float d[];
    for (int i = T; i < n; i += 64) d[i] = in[i];
    __syncthreads(); out[T] = d[2000 + T];
}
void run(float *a, float *b, int *c, int n) {
    partly_filled_block<<<2, 64>>>(a, b, 100); never_zeroed<<<1, 64>>>(c, c); counter_never_zeroed<<<1, 64>>>(c);
    read_but_dropped<<<1, 64>>>(a, b); filled_by_data<<<1, 64>>>(c, b); count_not_known<<<1, 64, n * 4>>>(a, b, n);
}
