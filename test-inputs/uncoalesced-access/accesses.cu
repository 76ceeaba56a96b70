// checks: uncoalesced-access
#include <curand_kernel.h>
#define T threadIdx.x
struct Particle { float x, y, z, vx, vy, vz, mass, charge; };
__global__ void one_field(const Particle *in, float *out) { out[T] = in[T].mass; } // expect: uncoalesced-access
__global__ void row_a_thread(const float *in, float *out, int n) {
    float sum = 0;
    for (int j = 0; j < n; j++) sum += in[T * n + j]; // expect: uncoalesced-access
    out[T] = sum;
}
__global__ void long_fixed_row(const float *in, float *out) {
    float sum = 0;
    for (int j = 0; j < 512; j++) sum += in[T * 512 + j]; // expect: uncoalesced-access
    out[T] = sum;
}
__global__ void whole_struct(const Particle *in, Particle *out) { Particle p = in[T]; p.x += p.vx; out[T] = p; }
__global__ void short_run(const float *in, float *out) { for (int j = 0; j < 8; j++) out[T * 8 + j] = in[T * 8 + j]; }
__global__ void tile_of_vectors(float *out, int n) {
    for (int row = 0; row < 32; row++) reinterpret_cast<float4 *>(&out[row * n + T * 4])[0] = make_float4(row, row, row, row);
}
struct Block { float scale; int values[7]; };
__global__ void header_and_payload(const Block *in, float *out) {
    out[T] = in[T / 4].scale * (in[T / 4].values[T % 4] + in[T / 4].values[3 + T % 4]);
}
__global__ void run_with_shuffles(const float *in, float *out) {
    for (int j = 0; j < 8; j++) out[T * 8 + j] = __shfl_xor_sync(~0u, in[T], j);
}
__global__ void mask_not_known(float *out, int mask, int rows) { if (T < rows) out[T & mask ? T : 4096 * T % rows * 64] = 1; }
__global__ void seeds(curandState *states) { curand_init(1, T, 0, &states[T]); }
__global__ void every_other(const float *in, float *out) { out[T] = in[2 * T]; }
__global__ void broadcast(const float *in, float *out) { out[T] = in[blockIdx.x]; }
__global__ void gather(const float *in, const int *index, float *out) { out[T] = in[index[T]]; }
__global__ void one_lane_a_warp(float *out) { if (T % 32 == 0) out[T * 100] = 1; }
__global__ void stride_may_be_one(const float *in, float *out, int increment) { out[T] = in[T * increment]; }
void run(Particle *p, float *a, float *b, int *c, int n) {
    one_field<<<1, 64>>>(p, b); row_a_thread<<<1, 64>>>(a, b, n); long_fixed_row<<<1, 64>>>(a, b); whole_struct<<<1, 64>>>(p, p);
    short_run<<<1, 64>>>(a, b); tile_of_vectors<<<1, 64>>>(b, n); header_and_payload<<<1, 64>>>((Block *)a, b);
    run_with_shuffles<<<1, 64>>>(a, b); mask_not_known<<<1, 64>>>(b, n, n); seeds<<<1, 64>>>((curandState *)b);
    every_other<<<1, 64>>>(a, b); broadcast<<<1, 64>>>(a, b);
    gather<<<1, 64>>>(a, c, b); one_lane_a_warp<<<1, 64>>>(b); stride_may_be_one<<<1, 64>>>(a, b, n);
}
