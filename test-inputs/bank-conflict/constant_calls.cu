// A large constexpr function is run once for each list of arguments, and each list keeps its own result.
#define CASES(n) if (kind == n) return 65 + 2 * n; if (kind == n + 1) return 67 + 2 * n; if (kind == n + 2) return 69 + 2 * n;
constexpr __host__ __device__ int pitchOf(int kind, bool isPadded) {
  CASES(10) CASES(20) CASES(30) CASES(40) CASES(50) CASES(60) CASES(70) CASES(80) CASES(90) CASES(100) CASES(110)
  return isPadded ? 33 : 32;
}

template <int Kind, bool IsPadded> __global__ void padded(float *out) {
  __shared__ float tile[32 * pitchOf(Kind, IsPadded)];
  tile[threadIdx.x * pitchOf(Kind, IsPadded)] = out[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[0];
}

template <int Kind, bool IsPadded> __global__ void unpadded(float *out) {
  __shared__ float tile[32 * pitchOf(Kind, IsPadded)];
  tile[threadIdx.x * pitchOf(Kind, IsPadded)] = out[threadIdx.x]; // expect: bank-conflict ways=32
  __syncthreads();
  out[threadIdx.x] = tile[0];
}

void run(float *out) {
  padded<0, true><<<1, 32>>>(out);
  padded<10, false><<<1, 32>>>(out);
  unpadded<0, false><<<1, 32>>>(out);
}
