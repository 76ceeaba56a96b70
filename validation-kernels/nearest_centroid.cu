// The assignment step of k-means. Thread 0 loads every centroid. No launch is given, so validate has to infer one.
constexpr int kCentroids = 64, kDimensions = 8;

// cudalint: block(256)
__global__ void nearest_centroid(const float *points, const float *centroids, int *labels, int count)
{
    __shared__ float centres[kCentroids * kDimensions];
    if (threadIdx.x == 0)
        for (int i = 0; i < kCentroids * kDimensions; ++i)
            centres[i] = centroids[i]; // expect: single-thread-fill
    __syncthreads();
    const int point = blockIdx.x * blockDim.x + threadIdx.x;
    if (point >= count)
        return;
    float best = 3.4e38f;
    int label = 0;
    for (int centre = 0; centre < kCentroids; ++centre) {
        float distance = 0;
        for (int d = 0; d < kDimensions; ++d) {
            const float gap = points[d * count + point] - centres[centre * kDimensions + d];
            distance += gap * gap;
        }
        if (distance < best) {
            best = distance;
            label = centre;
        }
    }
    labels[point] = label;
}
