// A row filter with constant taps, whose tile is stored with x as the slow index. The image comes in a struct.
constexpr int kWide = 32, kHigh = 8, kTaps = 9;

struct Image {
    float *pixels;
    int pitch;
};

__constant__ float taps[kTaps];

__global__ void filter_rows(Image from, Image to)
{
    __shared__ float tile[kWide + kTaps - 1][kHigh];
    const int left = blockIdx.x * kWide, y = blockIdx.y * kHigh + threadIdx.y;
    for (int x = threadIdx.x; x < kWide + kTaps - 1; x += kWide)
        tile[x][threadIdx.y] = from.pixels[y * from.pitch + left + x]; // expect: bank-conflict
    __syncthreads();
    float sum = 0;
    for (int tap = 0; tap < kTaps; ++tap)
        sum += taps[tap] * tile[threadIdx.x + tap][threadIdx.y]; // expect: bank-conflict
    to.pixels[y * to.pitch + left + threadIdx.x] = sum;
}

void run_filter()
{
    const int width = 4096, height = 4096;
    Image from{nullptr, width + kWide}, to{nullptr, width};
    cudaMalloc(&from.pixels, from.pitch * height * sizeof(float));
    cudaMalloc(&to.pixels, to.pitch * height * sizeof(float));
    filter_rows<<<dim3(width / kWide, height / kHigh), dim3(kWide, kHigh)>>>(from, to);
}
