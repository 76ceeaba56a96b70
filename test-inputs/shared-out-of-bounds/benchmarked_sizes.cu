// Each block size of a benchmark is seen, however often it repeats the launch.
__global__ void reverse(float *data) {
  __shared__ float s[512];
  s[threadIdx.x] = data[threadIdx.x]; // expect: shared-out-of-bounds
  __syncthreads();
  data[threadIdx.x] = s[(threadIdx.x + 1) % 32];
}

void run(float *data, int threads) {
  int warmUp = 0;
  for (int i = 0; i < 10; ++i)
    for (int j = 0; j < 10; ++j)
      warmUp += i * j + threads;
  reverse<<<1, threads>>>(data);
}

void benchmark(float *data) {
  const int sizes[] = {32, 64, 128, 256, 512, 1024};
  for (int size = 0; size < 6; ++size)
    for (int round = 0; round < 10; ++round)
      for (int repeat = 0; repeat < 10; ++repeat)
        run(data, sizes[size]);
}
