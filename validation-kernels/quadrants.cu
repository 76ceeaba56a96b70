// Adds up each thread's points by their quadrant, in an array that the quadrant indexes.
constexpr int kPoints = 256, kThreads = 1024 * 256;

__global__ void massByQuadrant(const float2 *points, float4 *out) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float2 centre = points[thread];
  float mass[4] = {}; // expect: local-memory
  for (int i = 0; i < kPoints; ++i) {
    const float x = points[i].x - centre.x, y = points[i].y - centre.y;
    mass[(x > 0) + 2 * (y > 0)] += x * x + y * y;
  }
  out[thread] = make_float4(mass[0], mass[1], mass[2], mass[3]);
}

void launch(const float2 *points, float4 *out) { massByQuadrant<<<kThreads / 256, 256>>>(points, out); }
