// Gravity on a line of bodies. The potential is summed and then forgotten.
__global__ void accelerate(const float *position, float *acceleration, int count)
{
    const int body = blockIdx.x * blockDim.x + threadIdx.x;
    const float mine = position[body];
    float pull = 0;
    float potential = 0; // expect: unused-result
    for (int other = 0; other < count; ++other) {
        const float gap = position[other] - mine;
        const float inverse = rsqrtf(gap * gap + 0.01f);
        pull += gap * inverse * inverse * inverse;
    }
    for (int other = 0; other < count; ++other)
        potential -= rsqrtf(fabsf(position[other] - mine) + 0.01f);
    acceleration[body] = pull;
}

void run_nbody()
{
    const int count = 1 << 14;
    float *position, *acceleration;
    cudaMalloc(&position, count * sizeof(float));
    cudaMalloc(&acceleration, count * sizeof(float));
    accelerate<<<count / 128, 128>>>(position, acceleration, count);
}
