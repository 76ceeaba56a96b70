// A pointer keeps its buffer however it is chosen, and a constant is known only if the host cannot replace it.

// cudalint: block(32)
__global__ void farThroughTable(const int *in, int *out) {
  __shared__ int front[32], back[32];
  int *both[2] = {front, back};
  both[threadIdx.x % 2][threadIdx.x - 1] = in[threadIdx.x]; // expect: shared-out-of-bounds
  __syncthreads();
  out[threadIdx.x] = front[0] + back[0];
}

// cudalint: block(32)
__global__ void farThroughChoice(const int *in, int *out) {
  __shared__ int front[32], back[32];
  int *chosen = back + threadIdx.x;
  if (threadIdx.x == 5)
    chosen = front + (1 << 19);
  *chosen = in[threadIdx.x]; // expect: shared-out-of-bounds
  __syncthreads();
  out[threadIdx.x] = front[0] + back[0];
}

// cudalint: block(32)
__global__ void sharedOrLoaded(int *const *rows, int *out) {
  __shared__ int s[16];
  int *row = threadIdx.x < 16 ? s : rows[0];
  row[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x % 16];
}

static __constant__ int replaced[2] = {0, 64};
const __constant__ int fixed[2] = {0, 64};

__global__ void offsetsFromConstants(int *out) {
  __shared__ int s[64];
  s[replaced[threadIdx.x % 2]] = 1;
  __syncthreads();
  out[threadIdx.x] = s[fixed[threadIdx.x % 2]]; // expect: shared-out-of-bounds
}

void launchOffsetsFromConstants(int *out, const int *offsets) {
  cudaMemcpyToSymbol(replaced, offsets, sizeof replaced);
  offsetsFromConstants<<<1, 32>>>(out);
}

// cudalint: block(64)
__global__ void exitsInAssembly(const int *in, int *out) {
  __shared__ int s[32];
  asm volatile("{ .reg .pred p; setp.ge.u32 p, %0, 32; @p exit; }" ::"r"(threadIdx.x));
  s[threadIdx.x] = in[threadIdx.x];
  __syncwarp();
  out[threadIdx.x] = s[32 - threadIdx.x]; // expect: shared-out-of-bounds
}
