// The opt-in reaches the kernel through a global table.
__global__ void roomy(float *data) { data[threadIdx.x] = 0; }
__global__ void tooRoomy(float *data) { data[threadIdx.x] = 0; }

void (*const kKernels[])(float *) = {roomy};

void launch(float *data) {
  for (auto kernel : kKernels)
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
  roomy<<<1, 64, 65536>>>(data);
  tooRoomy<<<1, 64, 400000>>>(data); // expect: invalid-launch
}
