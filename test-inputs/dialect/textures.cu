// Texture and surface objects, and the references that CUDA 12 removed.
texture<float, 1, cudaReadModeElementType> weights;
texture<uchar4, 2, cudaReadModeNormalizedFloat> picture;

__global__ void fromReferences(float *out) {
  out[threadIdx.x] = tex1Dfetch(weights, threadIdx.x) * tex2D(picture, threadIdx.x, 0.5f).w;
}

__global__ void fromObjects(float *out, cudaTextureObject_t image, cudaSurfaceObject_t canvas) {
  float4 texel = tex2D<float4>(image, threadIdx.x, 0.5f);
  surf2Dwrite(texel.x, canvas, threadIdx.x * 4, 0);
  out[threadIdx.x] = texel.y;
}

void run(float *data, cudaTextureObject_t image, cudaSurfaceObject_t canvas) {
  picture.filterMode = cudaFilterModeLinear;
  cudaBindTexture(nullptr, weights, data, 256);
  fromReferences<<<1, 64>>>(data + 64);
  fromObjects<<<1, 64>>>(data, image, canvas);
}
