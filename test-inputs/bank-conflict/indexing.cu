// checks: bank-conflict
#include <cooperative_groups.h>
#include <cuda_fp16.h>
#define T threadIdx.x
#define FILL(a) for (int i = T; i < sizeof(a) / 4; i += 32) ((int *)a)[i] = n; __syncthreads();
const __constant__ int kSpread[4] = {0, 32, 64, 96};
template <class E> struct Dynamic { __device__ operator E *() { extern __shared__ int pool[]; return (E *)pool; } };

__global__ void doubles(double *out, int n) { __shared__ double s[32]; FILL(s) out[T] = s[T]; }
__global__ void strided_doubles(double *out, int n) { __shared__ double s[64]; FILL(s) out[T] = s[2 * T]; } // expect: bank-conflict ways=2
__global__ void even_lanes(double *out, int n) { __shared__ double s[32]; FILL(s) if (T % 2 == 0) out[T] = s[T]; }
__global__ void bytes(char *out, int n) { __shared__ char s[128]; FILL(s) out[T] = s[T]; }
__global__ void half_column(half *out, int n) { __shared__ half s[32][32]; FILL(s) out[T] = s[T][0]; } // expect: bank-conflict ways=16
__global__ void swizzled(float *out, int n) { __shared__ float s[32][32]; FILL(s) out[T] = s[T][5 ^ T]; }
__global__ void from_a_table(float *out, int n) { __shared__ float s[128]; FILL(s) out[T] = s[kSpread[T % 4]]; } // expect: bank-conflict ways=4
__global__ void from_a_local_array(float *out, int n) {
    __shared__ float s[1024]; FILL(s)
    int strides[3] = {1, 3, 8};
    for (int k = 0; k < n; k++) out[T] += s[T * strides[k]]; // expect: bank-conflict ways=8
}
__global__ void from_a_shuffle(float *out, int n) { __shared__ float s[1024]; FILL(s) out[T] = s[32 * __shfl_xor_sync(~0u, T, 1)]; } // expect: bank-conflict ways=32
__global__ void from_a_ballot(float *out, int n) { __shared__ float s[1024]; FILL(s) out[T] = s[32 * __popc(__ballot_sync(~0u, T < 8) & ((1u << T) - 1))]; } // expect: bank-conflict ways=9
__global__ void from_shared(float *out, int n) {
    __shared__ int index[32]; __shared__ float s[1024]; FILL(s)
    index[T] = T * 16; __syncthreads();
    out[T] = s[index[31 - T]]; // expect: bank-conflict ways=16
}
__global__ void unknown_column(const int *column, float *out, int n) { __shared__ float s[32][32]; FILL(s) out[T] = s[T][*column]; } // expect: bank-conflict ways=32
__global__ void unknown_index(const int *index, float *out, int n) { __shared__ float s[1024]; FILL(s) out[T] = s[32 * index[T]]; }
__global__ void lanes_chosen_by_data(const int *key, float *out, int n) { __shared__ float s[1024]; FILL(s) if (key[T] == n) out[0] = s[32 * T]; }
__global__ void one_lane(float *out, int n) { __shared__ float s[1024]; FILL(s) if (T == 3) out[0] = s[32 * T]; }
__global__ void unknown_stride(float *out, int n) { __shared__ float s[1024]; FILL(s) out[T] = s[T * n % 1024]; }
__global__ void through_a_class(float *out, int n) {
    float *s = Dynamic<float>();
    s[cooperative_groups::this_thread_block().thread_rank() * 4] = n; __syncthreads(); // expect: bank-conflict ways=4
    out[T] = s[T];
}
__global__ void vector_cast(float4 *out, int n) { __shared__ float s[512]; FILL(s) out[T] = *reinterpret_cast<float4 *>(&s[n + 4 * T]); }
__global__ void vector_reference(float4 *out, int n) { __shared__ float s[512]; FILL(s) out[T] = reinterpret_cast<float4 &>(s[n + 4 * T]); }
__global__ void cast_bytes(double *out, int n) { __shared__ __align__(8) char s[512]; FILL(s) out[T] = *(double *)(s + n * 8 + T * 8); }
__global__ void read_again_under_a_guard(float *out, int n) {
    __shared__ float s[128]; FILL(s)
    float most = 0;
    for (int i = 0; i < 4; i++) if (s[4 * T + i] > most) most = s[4 * T + i];
    out[T] = most;
}
__global__ void dead_read(float *out, int n) { __shared__ float s[1024]; FILL(s) float spare = s[32 * T]; out[T] = s[T]; }
__global__ void atomics(int *out, int n) { __shared__ int s[1024]; FILL(s) atomicAdd(&s[32 * T], 1); __syncthreads(); out[T] = s[T]; } // expect: bank-conflict ways=32

void run(float *f, double *d, char *c, half *h, int *i, float4 *v, int n) {
    doubles<<<1, 32>>>(d, n); strided_doubles<<<1, 32>>>(d, n); even_lanes<<<1, 32>>>(d, n);
    bytes<<<1, 32>>>(c, n); half_column<<<1, 32>>>(h, n);
    swizzled<<<1, 32>>>(f, n); from_a_table<<<1, 32>>>(f, n); from_a_local_array<<<1, 32>>>(f, 3); from_a_shuffle<<<1, 32>>>(f, n);
    from_a_ballot<<<1, 32>>>(f, n); from_shared<<<1, 32>>>(f, n); unknown_column<<<1, 32>>>(i, f, n); unknown_index<<<1, 32>>>(i, f, n);
    lanes_chosen_by_data<<<1, 32>>>(i, f, n); one_lane<<<1, 32>>>(f, n); unknown_stride<<<1, 32>>>(f, n);
    through_a_class<<<1, 32, 512>>>(f, n); vector_cast<<<1, 32>>>(v, 4); vector_reference<<<1, 32>>>(v, 4); cast_bytes<<<1, 32>>>(d, 1);
    read_again_under_a_guard<<<1, 32>>>(f, n); dead_read<<<1, 32>>>(f, n); atomics<<<1, 32>>>(i, n);
}
