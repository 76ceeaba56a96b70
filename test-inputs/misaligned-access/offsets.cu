// Vectors at known and at unknown offsets.
__global__ void pastTheStart(const float *in, float4 *out) {
  out[threadIdx.x] = reinterpret_cast<const float4 *>(in)[threadIdx.x]; // expect: misaligned-access
}

// The caller may pass a pointer that is 4 bytes short of a multiple of 16.
__global__ void unknownStart(const float *in, float4 *out) {
  out[threadIdx.x] = reinterpret_cast<const float4 *>(in + 1)[threadIdx.x];
}

__global__ void paddedRows(const float4 *in, float4 *out) {
  __shared__ __align__(16) float tile[32][33];
  *reinterpret_cast<float4 *>(tile[threadIdx.x]) = in[threadIdx.x]; // expect: misaligned-access
  __syncthreads();
  out[threadIdx.x].x = tile[31 - threadIdx.x][1];
}

__global__ void testedFirst(const float *in, float *out, int width) {
  const float *row = in + blockIdx.x * width;
  if (reinterpret_cast<unsigned long long>(row) % 16 == 0) {
    const float4 four = reinterpret_cast<const float4 *>(row)[threadIdx.x];
    out[blockIdx.x * 32 + threadIdx.x] = four.x + four.y + four.z + four.w;
  }
}

__global__ void oneMember(const float *in, float *out) {
  out[threadIdx.x] = reinterpret_cast<const float4 *>(in)[threadIdx.x].x;
}

void launch(const float *given, float4 *vectors, float *out) {
  float *data;
  cudaMalloc(&data, 65536);
  pastTheStart<<<1, 32>>>(data + 1, vectors);
  unknownStart<<<1, 32>>>(given, vectors);
  paddedRows<<<1, 32>>>(vectors, vectors + 32);
  testedFirst<<<4, 32>>>(data, out, 1001);
  oneMember<<<1, 32>>>(data + 1, out);
}
