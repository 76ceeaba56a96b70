// checks: unused-input
#define SOURCE in
__global__ void ignores(const float *in, float *out) { out[0] = 1; } // expect: unused-input
__global__ void unnamed(const float *, float *out) { out[0] = 1; }
__global__ void marked([[maybe_unused]] const float *in, float *out) { out[0] = 1; }
__global__ void given_null(const float *in, float *out) { out[0] = 1; }
__global__ void in_a_macro(const float *in, float *out) { out[0] = SOURCE[0]; }
__global__ void not_a_pointer(int n, float *out) { out[0] = 1; }
__global__ void in_another_build(const float *in, float *out) {
#ifdef CHECKED
    out[1] = in[0];
#endif
    out[0] = 1;
}
template <bool BIAS> __global__ void optional(const float *bias, float *out) { if constexpr (BIAS) out[1] = bias[0]; out[0] = 1; }
void run(float *a, float *b) {
    ignores<<<1, 1>>>(a, b); unnamed<<<1, 1>>>(a, b); marked<<<1, 1>>>(a, b); given_null<<<1, 1>>>(nullptr, b);
    in_a_macro<<<1, 1>>>(a, b); not_a_pointer<<<1, 1>>>(1, b); in_another_build<<<1, 1>>>(a, b); optional<false><<<1, 1>>>(a, b);
}
