// What orders two accesses to global memory, and what makes their order not matter.
__global__ void inPlace(float *data) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  data[i] = (data[i] + data[i + 1]) / 2; // expect: global-race
}

__global__ void differentValues(int *winner) { *winner = blockIdx.x; } // expect: global-race

__global__ void equalValues(int *flag, int value) { *flag = value + 1; }

__global__ void twoAtomics(int *count) { atomicAdd(count, 1); }

__global__ void barrierInOneBlock(float *data) {
  const float next = data[threadIdx.x + 1];
  __syncthreads();
  data[threadIdx.x] = next;
}

__global__ void mayAlias(const float *in, float *out) { out[threadIdx.x] = in[threadIdx.x + 64]; }

__global__ void handOver(float *parts, unsigned *done, float *total) {
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = blockIdx.x;
    __threadfence();
    if (atomicAdd(done, 1) == gridDim.x - 1)
      *total = parts[0] + parts[1];
  }
}

__global__ void retries(int *largest, const int *values) {
  const int mine = values[threadIdx.x];
  for (int seen = *largest; seen < mine;)
    seen = atomicCAS(largest, seen, mine);
}

void launch(float *a, float *b, int *number, const int *values, unsigned *done) {
  inPlace<<<16, 256>>>(a);
  differentValues<<<4, 64>>>(number);
  equalValues<<<4, 64>>>(number, 7);
  twoAtomics<<<4, 64>>>(number);
  barrierInOneBlock<<<1, 256>>>(a);
  mayAlias<<<1, 256>>>(a, b);
  handOver<<<2, 64>>>(a, done, b);
  retries<<<4, 64>>>(number, values);
}
