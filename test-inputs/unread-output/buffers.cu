// checks: unread-output
__global__ void fill(float *out) { out[threadIdx.x] = 1; }
__global__ void add(float *both) { both[threadIdx.x] += 1; }
void inspect(const float *);
float *allocate() { float *p; cudaMalloc(&p, 128); return p; }

void dropped() {
    float *out = allocate();
    cudaMemset(out, 0, 128);
    fill<<<1, 32>>>(out); // expect: unread-output
    cudaFree(out);
}
void copied(float *host) { float *out = allocate(); fill<<<1, 32>>>(out); cudaMemcpy(host, out, 128, cudaMemcpyDeviceToHost); cudaFree(out); }
void passed_on() { float *out = allocate(); fill<<<1, 32>>>(out); inspect(out); cudaFree(out); }
void chained() { float *out = allocate(); fill<<<1, 32>>>(out); add<<<1, 32>>>(out); cudaFree(out); }
float managed() { float *out; cudaMallocManaged(&out, 128); fill<<<1, 32>>>(out); float first = out[0]; cudaFree(out); return first; }
float *returned() { float *out = allocate(); fill<<<1, 32>>>(out); return out; }
