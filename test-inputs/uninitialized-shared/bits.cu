// Undefined values, followed bit by bit and through atomics.
struct Fields {
  unsigned low : 3, middle : 5, high : 9;
};
struct Tagged {
  int number;
  char tag;
};
struct Mixed {
  short small;
  union {
    float one;
    float three[3];
  };
};

// cudalint: block(32)
__global__ void fieldsInAnyOrder(const int *in, int *out, Fields *copies) {
  __shared__ Fields s[32];
  s[threadIdx.x].high = in[threadIdx.x];
  s[threadIdx.x].low = 0;
  s[threadIdx.x].middle = threadIdx.x;
  __syncthreads();
  Fields other = s[31 - threadIdx.x];
  out[threadIdx.x] = other.low + other.middle * other.high;
  other.middle = 1;
  copies[threadIdx.x] = other;
}

// cudalint: block(32)
__global__ void fieldNeverSet(const int *in, int *out) {
  __shared__ Fields s[32];
  s[threadIdx.x].low = in[threadIdx.x]; // expect: uninitialized-shared
  __syncthreads();
  out[threadIdx.x] = s[31 - threadIdx.x].middle;
}

// cudalint: block(32)
__global__ void paddingCopiedInEveryWay(const int *in, Tagged *out, int *words) {
  extern __shared__ char storage[];
  Tagged *s = reinterpret_cast<Tagged *>(storage);
  s[threadIdx.x].number = in[threadIdx.x];
  s[threadIdx.x].tag = 1;
  __syncthreads();
  Tagged changed = s[31 - threadIdx.x];
  ++changed.number;
  out[threadIdx.x] = changed;
  out[32 + threadIdx.x] = s[threadIdx.x];
  words[threadIdx.x] = reinterpret_cast<int *>(s)[threadIdx.x];
}

// cudalint: block(32)
__global__ void smallerMemberOfUnion(const float *in, Mixed *out) {
  __shared__ Mixed s[32];
  s[threadIdx.x].small = 1;
  s[threadIdx.x].one = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = s[31 - threadIdx.x];
}

// cudalint: block(32)
__global__ void memberNeverSet(Tagged *out) {
  __shared__ Tagged s[32];
  s[threadIdx.x].number = 1;
  __syncthreads();
  out[threadIdx.x] = s[31 - threadIdx.x]; // expect: uninitialized-shared
}

// cudalint: block(32)
__global__ void bytesMaskedOff(const char *in, unsigned *out) {
  __shared__ unsigned s[32];
  reinterpret_cast<char *>(&s[threadIdx.x])[1] = in[threadIdx.x];
  __syncthreads();
  const unsigned word = s[31 - threadIdx.x];
  out[threadIdx.x] = (word & 0xff00) + (word >> 8) % 256 + __byte_perm(word, 0, 0x4441) + (word << 16 >> 24);
}

// cudalint: block(32)
__global__ void wrongByteKept(const char *in, float *out) {
  __shared__ unsigned s[32];
  reinterpret_cast<char *>(&s[threadIdx.x])[1] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = s[31 - threadIdx.x] >> 16 & 255; // expect: uninitialized-shared
}

// cudalint: block(32)
__global__ void setByAtomics(int *out) {
  __shared__ int exchanged[32];
  __shared__ unsigned bits;
  atomicExch(&exchanged[threadIdx.x], threadIdx.x);
  atomicAnd(&bits, ~(1u << threadIdx.x));
  __syncthreads();
  out[threadIdx.x] = exchanged[31 - threadIdx.x] + bits;
}

// cudalint: block(32)
__global__ void counterNeverSet(int *out) {
  __shared__ int count;
  out[atomicAdd(&count, 1)] = threadIdx.x; // expect: uninitialized-shared
}

// cudalint: block(32)
__global__ void passesThroughSharedAtomic(int *out) {
  __shared__ int s[32], total;
  if (threadIdx.x < 31)
    s[threadIdx.x] = total = 0;
  __syncthreads();
  atomicAdd(&total, s[threadIdx.x]); // expect: uninitialized-shared
  __syncthreads();
  out[0] = total;
}

// 'wanted' is not known, and may be small enough.
// cudalint: block(32)
__global__ void guessChoosesWhatIsKept(const int *in, int *out, int wanted) {
  __shared__ int s[32];
  if (threadIdx.x < 4)
    s[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  const int value = s[threadIdx.x];
  const bool isWanted = static_cast<int>(threadIdx.x) < wanted;
  out[threadIdx.x] = isWanted ? value : 0;
  out[32 + threadIdx.x] = isWanted * value;
  if (isWanted)
    out[64 + threadIdx.x] = value;
}

struct alignas(64) Wide {
  float x, y;
};

// cudalint: block(32)
__global__ void paddingOfAWideStruct(Wide *out) {
  __shared__ Wide s[32];
  s[threadIdx.x].x = s[threadIdx.x].y = 1;
  Wide changed = s[threadIdx.x];
  ++changed.x;
  out[threadIdx.x] = changed;
}

// cudalint: block(32)
__global__ void oldBitsCancel(const unsigned *in, unsigned *out) {
  __shared__ unsigned s[32];
  s[threadIdx.x] ^= (s[threadIdx.x] ^ in[threadIdx.x]) & 255;
  __syncthreads();
  out[threadIdx.x] = s[31 - threadIdx.x] & 255;
}
