// Forms that nvcc accepts and standard C++ does not.
#if defined(__CUDA__)
#error "only Clang defines this"
#endif
#define UNROLLED #pragma unroll 4

struct Traits {
  typedef float Real;
  template <int kShift> static __device__ int shifted(int index) { return index + kShift; }
  template <class Ty> __device__ Ty zero() const { return 0; }
  static constexpr int kLimit = 64;
};

template <class Ty> __device__ int bytesOf() { return sizeof(Ty); }

template <class Config> __global__ void lenient(float *out, Config config) {
  extern __shared__ float sized[64];
  typename Config::Real sum = config.template zero<float>();
  static_assert(sizeof(Config::Real) == 4, "");
  sized[Config::shifted<0>(threadIdx.x)] = out[threadIdx.x] * bytesOf<Config::Real>();
  __syncthreads();
  UNROLLED
  for (int i = 0; Config::kLimit<65 && 64>(i); ++i)
    sum += sized[i];
  if constexpr (sizeof(Config) == 0)
    asm volatile("st.f32 [%0], %2;" ::"l"(out), "f"(sum));
  out[threadIdx.x] = sum;
}

void run(float *out) { lenient << <1, 64 >> > (out, Traits()); }
