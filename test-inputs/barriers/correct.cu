// Correct kernels, from which scripts/mutate_barriers.py removes one barrier at a time. Each reads `in` and writes `out`.
#define T threadIdx.x
#define Y threadIdx.y
__device__ float warp_sum(float v) { for (int d = 16; d; d /= 2) v += __shfl_xor_sync(~0u, v, d); return v; }

// cudalint: block(128)
__global__ void reverse(const float *in, float *out) { __shared__ float s[128]; s[T] = in[T] * 2; __syncthreads(); out[T] = s[127 - T]; }
// cudalint: block(32, 8)
__global__ void transpose(const float *in, float *out) {
    __shared__ float s[32][33];
    for (int r = Y; r < 32; r += 8) s[r][T] = in[r * 32 + T];
    __syncthreads();
    for (int r = Y; r < 32; r += 8) out[r * 32 + T] = s[T][r];
}
// cudalint: block(256)
__global__ void tree_sum(const float *in, float *out) {
    __shared__ float s[256];
    s[T] = in[T]; __syncthreads();
    for (int d = 128; d; d /= 2) { if (T < d) s[T] += s[T + d]; __syncthreads(); }
    if (T == 0) out[0] = s[0];
}
// cudalint: block(128)
__global__ void interleaved_sum(const float *in, float *out) {
    __shared__ float s[128];
    s[T] = in[T]; __syncthreads();
    for (int d = 1; d < 128; d *= 2) { if (T % (2 * d) == 0) s[T] += s[T + d]; __syncthreads(); }
    out[T] = s[0];
}
// cudalint: block(256)
__global__ void shuffle_sum(const float *in, float *out) {
    __shared__ float s[8];
    float v = warp_sum(in[T]);
    if (T % 32 == 0) s[T / 32] = v;
    __syncthreads();
    if (T < 32) { v = warp_sum(T < 8 ? s[T] : 0); if (T == 0) out[0] = v; }
}
// cudalint: block(64)
__global__ void warp_tail(const float *in, float *out) {
    __shared__ float s[64];
    s[T] = in[T]; __syncthreads();
    if (T < 32) for (int d = 32; d; d /= 2) { float v = s[T] + s[T + d]; __syncwarp(); s[T] = v; __syncwarp(); }
    if (T == 0) out[0] = s[0];
}
// cudalint: block(128)
__global__ void scan_in_place(const float *in, float *out) {
    __shared__ float s[128];
    s[T] = in[T]; __syncthreads();
    for (int d = 1; d < 128; d *= 2) { float v = T >= d ? s[T - d] : 0; __syncthreads(); s[T] += v; __syncthreads(); }
    out[T] = s[T];
}
// cudalint: block(128)
__global__ void scan_two_buffers(const float *in, float *out) {
    __shared__ float s[2][128];
    int from = 0;
    s[0][T] = in[T]; __syncthreads();
    for (int d = 1; d < 128; d *= 2, from ^= 1) { s[from ^ 1][T] = s[from][T] + (T >= d ? s[from][T - d] : 0); __syncthreads(); }
    out[T] = s[from][T];
}
// cudalint: block(128)
__global__ void scan_up_down(const float *in, float *out) {
    __shared__ float s[256];
    s[T] = in[T]; s[T + 128] = in[T + 128];
    for (int d = 1; d < 256; d *= 2) { __syncthreads(); int i = (T + 1) * 2 * d - 1; if (i < 256) s[i] += s[i - d]; }
    for (int d = 64; d; d /= 2) { __syncthreads(); int i = (T + 1) * 2 * d - 1; if (i + d < 256) s[i + d] += s[i]; }
    __syncthreads();
    out[T] = s[T] + s[T + 128];
}
// cudalint: block(16, 16)
__global__ void tiled_product(const float *in, float *out) {
    __shared__ float a[16][16], b[16][16];
    float sum = 0;
    for (int k = 0; k < 64; k += 16) {
        a[Y][T] = in[Y * 64 + k + T]; b[Y][T] = in[1024 + (k + Y) * 16 + T];
        __syncthreads();
        for (int i = 0; i < 16; i++) sum += a[Y][i] * b[i][T];
        __syncthreads();
    }
    out[Y * 16 + T] = sum;
}
// cudalint: block(128)
__global__ void prefetching(const float *in, float *out) {
    __shared__ float s[2][128];
    float sum = 0;
    s[0][T] = in[T]; __syncthreads();
    for (int k = 0; k < 6; k++) {
        if (k < 5) s[(k + 1) % 2][T] = in[(k + 1) * 128 + T];
        for (int i = 0; i < 128; i += 9) sum += s[k % 2][i];
        __syncthreads();
    }
    out[T] = sum;
}
// cudalint: block(128)
__global__ void stencil(const float *in, float *out) {
    __shared__ float s[134];
    s[T + 3] = in[T + 3];
    if (T < 3) { s[T] = in[T]; s[T + 131] = in[T + 131]; }
    __syncthreads();
    float sum = 0;
    for (int d = 0; d < 7; d++) sum += s[T + d];
    out[T] = sum;
}
// cudalint: block(16, 16)
__global__ void heat(const float *in, float *out) {
    __shared__ float s[16][16];
    s[Y][T] = in[Y * 16 + T];
    for (int step = 0; step < 4; step++) {
        __syncthreads();
        float v = s[(Y + 1) % 16][T] + s[(Y + 15) % 16][T] + s[Y][(T + 1) % 16] + s[Y][(T + 15) % 16];
        __syncthreads();
        s[Y][T] = v / 4;
    }
    out[Y * 16 + T] = s[Y][T];
}
// cudalint: block(128)
__global__ void histogram(const float *in, float *out) {
    __shared__ int bins[64];
    if (T < 64) bins[T] = 0;
    __syncthreads();
    atomicAdd(&bins[int(in[T] * 1000) & 63], 1);
    __syncthreads();
    if (T < 64) out[T] = bins[T];
}
// cudalint: block(128)
__global__ void count_positive(const float *in, float *out) {
    __shared__ int count;
    if (T == 0) count = 0;
    __syncthreads();
    atomicAdd(&count, in[T] > 0.5f);
    __syncthreads();
    out[T] = count;
}
// cudalint: block(128)
__global__ void broadcast(const float *in, float *out) { __shared__ float scale; if (T == 0) scale = 1 / in[0]; __syncthreads(); out[T] = in[T] * scale; }
// cudalint: block(128)
__global__ void softmax(const float *in, float *out) {
    __shared__ float s[4];
    float most = in[T];
    for (int d = 16; d; d /= 2) most = fmaxf(most, __shfl_xor_sync(~0u, most, d));
    if (T % 32 == 0) s[T / 32] = most;
    __syncthreads();
    const float e = expf(in[T] - fmaxf(fmaxf(s[0], s[1]), fmaxf(s[2], s[3]))), sum = warp_sum(e);
    __syncthreads();
    if (T % 32 == 0) s[T / 32] = sum;
    __syncthreads();
    out[T] = e / (s[0] + s[1] + s[2] + s[3]);
}
// cudalint: block(128)
__global__ void layer_norm(const float *in, float *out) {
    __shared__ float s[128], mean;
    s[T] = in[T]; __syncthreads();
    if (T == 0) { float sum = 0; for (int i = 0; i < 128; i++) sum += s[i]; mean = sum / 128; }
    __syncthreads();
    s[T] = (in[T] - mean) * (in[T] - mean); __syncthreads();
    out[T] = (in[T] - mean) * rsqrtf(s[T ^ 64] + s[T]);
}
// cudalint: block(128)
__global__ void bitonic_sort(const float *in, float *out) {
    __shared__ float s[128];
    s[T] = in[T]; __syncthreads();
    for (int size = 2; size <= 128; size *= 2)
        for (int d = size / 2; d; d /= 2) {
            if ((T ^ d) > T) { float a = s[T], b = s[T ^ d]; bool up = !(T & size); s[T] = up ? fminf(a, b) : fmaxf(a, b); s[T ^ d] = up ? fmaxf(a, b) : fminf(a, b); }
            __syncthreads();
        }
    out[T] = s[T];
}
// cudalint: block(64)
__global__ void odd_even_sort(const float *in, float *out) {
    __shared__ float s[129];
    s[T] = in[T]; s[T + 64] = in[T + 64]; if (T == 0) s[128] = 1e9f;
    for (int pass = 0; pass < 16; pass++) {
        __syncthreads();
        int i = 2 * T + pass % 2;
        if (s[i] > s[i + 1]) { float v = s[i]; s[i] = s[i + 1]; s[i + 1] = v; }
    }
    __syncthreads();
    out[T] = s[T];
}
// cudalint: block(128)
__global__ void n_body(const float *in, float *out) {
    __shared__ float2 s[128];
    float force = 0;
    for (int tile = 0; tile < 3; tile++) {
        s[T] = ((const float2 *)in)[tile * 128 + T]; __syncthreads();
        for (int j = 0; j < 128; j++) force += s[j].y / (1 + fabsf(s[j].x - in[T]));
        __syncthreads();
    }
    out[T] = force;
}
// cudalint: block(128)
__global__ void butterflies(const float *in, float *out) {
    __shared__ float s[256];
    s[T] = in[T]; s[T + 128] = in[T + 128];
    for (int d = 128; d; d /= 2) { __syncthreads(); int i = 2 * T - (T & (d - 1)); float a = s[i], b = s[i + d]; s[i] = a + b; s[i + d] = a - b; }
    __syncthreads();
    out[T] = s[T] * s[T + 128];
}
// cudalint: block(64)
__global__ void matrix_vector(const float *in, float *out) {
    __shared__ float x[64];
    x[T] = in[T]; __syncthreads();
    float sum = 0;
    for (int j = 0; j < 64; j++) sum += in[64 + j * 64 + T] * x[j];
    out[T] = sum;
}
// cudalint: block(64)
__global__ void forward_substitution(const float *in, float *out) {
    __shared__ float x[64];
    x[T] = in[T];
    for (int j = 0; j < 63; j++) { __syncthreads(); if (T > j) x[T] -= in[64 + j * 64 + T] * x[j]; }
    out[T] = x[T];
}
// cudalint: block(128)
__global__ void arg_max(const float *in, float *out) {
    __shared__ float value[128]; __shared__ int where[128];
    value[T] = in[T]; where[T] = T; __syncthreads();
    for (int d = 64; d; d /= 2) { if (T < d && value[T + d] > value[T]) { value[T] = value[T + d]; where[T] = where[T + d]; } __syncthreads(); }
    if (T == 0) out[0] = where[0];
}
// cudalint: block(128)
__global__ void rotate(const float *in, float *out) {
    __shared__ float s[128];
    s[T] = in[T]; __syncthreads();
    float v = s[(T + 40) % 128]; __syncthreads();
    s[T] = v; __syncthreads();
    out[T] = s[127 - T];
}
// cudalint: block(128)
__global__ void structs_to_arrays(const float *in, float *out) {
    __shared__ float s[384];
    for (int i = T; i < 384; i += 128) s[i] = in[i];
    __syncthreads();
    out[T] = s[3 * T] * s[3 * T + 1] + s[3 * T + 2];
}
// cudalint: block(32, 4)
__global__ void column_sums(const float *in, float *out) {
    __shared__ float s[4][32];
    float sum = 0;
    for (int r = Y; r < 64; r += 4) sum += in[r * 32 + T];
    s[Y][T] = sum; __syncthreads();
    if (Y == 0) out[T] = s[0][T] + s[1][T] + s[2][T] + s[3][T];
}
// cudalint: block(128)
__global__ void padded_fill(const float *in, float *out) {
    __shared__ float s[160];
    for (int i = T; i < 160; i += 128) s[i] = 0;
    __syncthreads();
    s[T + 16] = in[T]; __syncthreads();
    out[T] = s[T] + s[T + 32];
}
// cudalint: block(128)
__global__ void edit_distance(const float *in, float *out) {
    __shared__ float s[3][129];
    for (int r = 0; r < 3; r++) { s[r][T + 1] = T; if (T == 0) s[r][0] = r; }
    for (int d = 2; d < 12; d++) {
        __syncthreads();
        s[d % 3][T + 1] = fminf(fminf(s[(d + 2) % 3][T], s[(d + 2) % 3][T + 1]) + 1, s[(d + 1) % 3][T] + in[d + T]);
    }
    out[T] = s[2][T + 1];
}
// cudalint: block(128)
__global__ void running_total(const float *in, float *out) {
    __shared__ float carry, s[4];
    if (T == 0) carry = 0;
    for (int tile = 0; tile < 3; tile++) {
        float v = warp_sum(in[tile * 128 + T]);
        if (T % 32 == 0) s[T / 32] = v;
        __syncthreads();
        if (T == 0) carry += s[0] + s[1] + s[2] + s[3];
        __syncthreads();
        out[tile * 128 + T] = carry;
    }
}
// cudalint: block(128)
__global__ void vectors_then_scalars(const float *in, float *out) {
    __shared__ float4 s[128];
    s[T] = ((const float4 *)in)[T]; __syncthreads();
    out[T] = ((float *)s)[T] + ((float *)s)[T + 384];
}
