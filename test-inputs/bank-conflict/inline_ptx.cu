// checks: bank-conflict
#include <cuda_fp16.h>
#define T threadIdx.x
#define LDMATRIX(r, at) asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];\n" : "=r"(r.x), "=r"(r.y), "=r"(r.z), "=r"(r.w) : "r"(at))
__device__ unsigned shared_address(const void *p) {
    unsigned at;
    asm("{ .reg .u64 wide; cvta.to.shared.u64 wide, %1; cvt.u32.u64 %0, wide; }" : "=r"(at) : "l"(p));
    return at;
}
template <int PITCH> __global__ void fragments(uint4 *out) {
    __shared__ half tile[16][PITCH];
    LDMATRIX(out[T], shared_address(&tile[T % 16][T / 16 * 8])); // expect: bank-conflict ways=8
}
__global__ void padded_fragments(uint4 *out) {
    __shared__ half tile[16][72];
    LDMATRIX(out[T], (unsigned)__cvta_generic_to_shared(&tile[T % 16][T / 16 * 8]));
}
__global__ void one_matrix(unsigned *out) {
    __shared__ half tile[32][64];
    asm volatile("ldmatrix.sync.aligned.x1.m8n8.shared.b16 {%0}, [%1];" : "=r"(out[T]) : "r"(shared_address(T < 8 ? &tile[0][T * 8] : &tile[T][0])));
}
__global__ void stores_matrices(const uint2 *in) {
    __shared__ half tile[16][32];
    asm volatile("stmatrix.sync.aligned.x2.m8n8.shared.b16 [%0], {%1, %2};" ::"r"(shared_address(&tile[T % 16][0])), "r"(in[T].x), "r"(in[T].y)); // expect: bank-conflict ways=4
}
__global__ void plain_ptx(float *out) {
    __shared__ float s[1028];
    unsigned lane;
    asm("mov.u32 %0, %laneid;" : "=r"(lane));
    asm volatile("st.shared.v2.f32 [%0+8], {%1, %1};" ::"r"(shared_address(s) + lane * 8), "f"(out[0]));
    asm volatile("ld.shared.f32 %0, [%1];" : "=f"(out[T]) : "r"(shared_address(s) + lane * 128)); // expect: bank-conflict ways=32
}
__global__ void copies(const float *in, float *out) {
    __shared__ float s[32][32];
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %0, 0; @p cp.async.ca.shared.global [%1], [%2], 16; }" ::"r"((int)(T < 4)), "r"(shared_address(s[T])), "l"(in)); // expect: bank-conflict ways=4
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared_address(s[T])), "l"(in));
    asm volatile("cp.async.wait_all;");
    out[T] = s[0][T];
}
void run(uint4 *v, uint2 *w, unsigned *u, float *f) {
    fragments<32><<<1, 32>>>(v); fragments<64><<<1, 32>>>(v); padded_fragments<<<1, 32>>>(v); one_matrix<<<1, 32>>>(u);
    stores_matrices<<<1, 32>>>(w); plain_ptx<<<1, 32>>>(f); copies<<<1, 32>>>(f, f);
}
