// One buffer is passed twice, but only to the kernel that is not launched then.
__global__ void reversed(const float *in, float *out) { out[threadIdx.x] = in[255 - threadIdx.x]; }
__global__ void unguarded(const float *in, float *out) { out[threadIdx.x] = in[255 - threadIdx.x]; } // expect: global-race

static void reverse(const float *in, float *out) {
  if (in != out)
    reversed<<<1, 256>>>(in, out);
  unguarded<<<1, 256>>>(in, out);
}

void launch(float *data) { reverse(data, data); }
