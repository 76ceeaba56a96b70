// Functions whose declaration and definition disagree on where they run.
struct Cursor {
  Cursor(int start);
  int next();
  int position;
};
inline __device__ Cursor::Cursor(int start) : position(start) {}
inline __host__ __device__ int Cursor::next() { return position++; }

template <class Ty> struct Stride {
  Ty get() const;
};
template <class Ty> __device__ Ty Stride<Ty>::get() const { return 1; }

int same(int);
__host__ __device__ int same(int value) { return value; }

__device__ int lane(int);
int lane(int thread) { return thread % 32; }

__global__ void shift(float *out) {
  __shared__ float row[32];
  row[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  Cursor cursor(lane(threadIdx.x));
  out[threadIdx.x] = row[same(cursor.next()) + Stride<int>().get()]; // expect: shared-out-of-bounds
}

void run(float *out) { shift<<<1, same(32)>>>(out); }
