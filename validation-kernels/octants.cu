// Adds up the points around each thread's own by their octant, in an array that the octant indexes.
constexpr int kPoints = 256, kThreads = 1024 * 256;

__global__ void massByOctant(const float4 *points, float *out) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 centre = points[thread];
  float mass[8] = {}; // expect: local-memory
  for (int i = 0; i < kPoints; ++i) {
    const float4 point = points[i];
    mass[(point.x > centre.x) + 2 * (point.y > centre.y) + 4 * (point.z > centre.z)] += point.w;
  }
  for (int octant = 0; octant < 8; ++octant)
    out[octant * kThreads + thread] = mass[octant];
}

void launch(const float4 *points, float *out) { massByOctant<<<kThreads / 256, 256>>>(points, out); }
