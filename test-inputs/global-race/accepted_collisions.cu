// Threads collide here by design.
__device__ int mismatches;

__global__ void touch_at_random(int *cells) {
  unsigned state = threadIdx.x + 1;
  state ^= state << 13;
  state ^= state >> 17;
  cells[state % 16] += 1;
}

__global__ void verify(const int *cells) {
  if (cells[threadIdx.x] != 0) {
    printf("cell %d is not 0, after %d others\n", threadIdx.x, mismatches);
    ++mismatches;
  }
}

__global__ void fold(int *cells) {
  cells[threadIdx.x % 16] += 1; // expect: global-race
}

void launch(int *cells) {
  touch_at_random<<<1, 64>>>(cells);
  verify<<<1, 64>>>(cells);
  fold<<<1, 64>>>(cells);
}
