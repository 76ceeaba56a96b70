// checks: unused-result
__device__ float series(float x) { float sum = 0; for (int k = 1; k < 40; k++) sum += __sinf(k * x) / k; return sum; }
__device__ void accumulate(float &into, const float *from, int n) { for (int i = 0; i < n; i++) into += from[i]; }

__global__ void by_value(const float *in, float result) { result = in[threadIdx.x] * 2; } // expect: unused-result
__global__ void local_array(const float *in) // expect: unused-result
{
    float kept[8];
    for (int i = 0; i < 8; i++) kept[i] = in[i];
}
__global__ void helper_result(const float *in, float *out)
{
    float wave = series(in[threadIdx.x]); // expect: unused-result
    out[threadIdx.x] = in[threadIdx.x];
}
__global__ void through_reference(const float *in, float *out, int n)
{
    float total = 0; // expect: unused-result
    accumulate(total, in, n);
    out[0] = 1;
}
__global__ void ends_in_a_later_variable(const float *in, float *out, int n)
{
    float sum = 0;
    for (int i = 0; i < n; i++) sum += in[i];
    float mean = sum / n; // expect: unused-result
    out[0] = in[0];
}
__global__ void two_results(const int *in, int *out, int n)
{
    int best = 0; // expect: unused-result
    for (int i = 0; i < n; i++) if (in[i] > best) best = in[i];
    int steps = 0; // expect: unused-result
    for (int x = in[threadIdx.x]; x != 1; x = x % 2 ? 3 * x + 1 : x / 2) steps++;
    out[0] = n;
}
__global__ void dead_reduction(const float *in, float *out)
{
    __shared__ float part[128]; // expect: unused-result
    part[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    for (int s = 64; s > 0; s /= 2) {
        if (threadIdx.x < s) part[threadIdx.x] += part[threadIdx.x + s];
        __syncthreads();
    }
    out[threadIdx.x] = in[threadIdx.x];
}
__global__ void dead_array(const float *in, float *out)
{
    float row[16]; // expect: unused-result
    for (int i = 0; i < 16; i++) row[i] = in[i] * in[i];
    out[0] = 0;
}
__global__ void shuffled_away(const float *in) // expect: unused-result
{
    float v = in[threadIdx.x];
    for (int d = 16; d; d /= 2) v += __shfl_down_sync(~0u, v, d);
}
