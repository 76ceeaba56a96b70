// The texture<> and surface<> references that CUDA 12 removed, whose fetches are unknown values.
#pragma once

// A program written since then may use these two names for its own things; the macro gives them back.
#if CUDA_VERSION >= 12000 && !defined(CUDALINT_NO_TEXTURE_REFERENCES)

struct textureReference {
  int normalized;
  cudaTextureFilterMode filterMode, mipmapFilterMode;
  cudaTextureAddressMode addressMode[3];
  cudaChannelFormatDesc channelDesc;
  int sRGB, disableTrilinearOptimization;
  unsigned maxAnisotropy;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
};

struct surfaceReference {
  cudaChannelFormatDesc channelDesc;
};

// In a namespace, so that declaring something else called `texture` is no redefinition.
namespace __cudalint_references {

// The attributes let kernels name a reference, although it is declared like a host variable.
template <class Texel, int Shape = 1, cudaTextureReadMode Mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {
  template <class... Args> __host__ texture(Args...);
};

template <class Texel, int Shape = 1> struct __attribute__((device_builtin_surface_type)) surface : surfaceReference {
  template <class... Args> __host__ surface(Args...);
};

} // namespace __cudalint_references
using namespace __cudalint_references;

namespace __cudalint {

template <class Texel> __host__ __device__ auto floatsLike(Texel texel, int) -> decltype((void)texel.w, float4());
template <class Texel> __host__ __device__ auto floatsLike(Texel texel, long) -> decltype((void)texel.y, float2());
template <class Texel> __host__ __device__ float floatsLike(Texel, ...);

template <class Texel, cudaTextureReadMode Mode>
using Fetched = typename Choose<Mode == cudaReadModeElementType, Texel, decltype(floatsLike(Texel(), 0))>::type;

} // namespace __cudalint

#define CUDALINT_REFERENCE_FETCH(name)                                                                                 \
  template <class Texel, int Shape, cudaTextureReadMode Mode, class... Args>                                           \
  CUDALINT_DEVICE __cudalint::Fetched<Texel, Mode> name(const texture<Texel, Shape, Mode> &, Args... where) {          \
    return __cudalint::unknownFrom<__cudalint::Fetched<Texel, Mode>>(__cudalint::hashOf(where...));                    \
  }
#define CUDALINT_REFERENCE_SHAPE(shape)                                                                                \
  CUDALINT_REFERENCE_FETCH(tex##shape)                                                                                 \
  CUDALINT_REFERENCE_FETCH(tex##shape##Lod)                                                                            \
  CUDALINT_REFERENCE_FETCH(tex##shape##Grad)                                                                           \
  template <class Texel, int Shape, class... Args>                                                                     \
  CUDALINT_DEVICE void surf##shape##write(Texel value, const surface<void, Shape> &, Args... where) {                  \
    __cudalint_write_surface(0, __cudalint::hashOf(value, where...));                                                  \
  }                                                                                                                    \
  template <class Texel, int Shape, class... Args>                                                                     \
  CUDALINT_DEVICE Texel surf##shape##read(const surface<void, Shape> &, Args... where) {                               \
    return __cudalint::unknownFrom<Texel>(__cudalint::hashOf(where...));                                               \
  }                                                                                                                    \
  template <class Texel, int Shape, class... Args>                                                                     \
  CUDALINT_DEVICE void surf##shape##read(Texel *value, const surface<void, Shape> &from, Args... where) {              \
    *value = surf##shape##read<Texel>(from, where...);                                                                 \
  }

CUDALINT_REFERENCE_FETCH(tex1Dfetch)
CUDALINT_REFERENCE_SHAPE(1D)
CUDALINT_REFERENCE_SHAPE(2D)
CUDALINT_REFERENCE_SHAPE(3D)
CUDALINT_REFERENCE_SHAPE(1DLayered)
CUDALINT_REFERENCE_SHAPE(2DLayered)
CUDALINT_REFERENCE_SHAPE(Cubemap)
CUDALINT_REFERENCE_SHAPE(CubemapLayered)

extern __cudalint::Call<cudaError_t> cudaBindTexture, cudaBindTexture2D, cudaBindTextureToArray,
    cudaBindTextureToMipmappedArray, cudaBindSurfaceToArray, cudaUnbindTexture, cudaGetTextureReference,
    cudaGetSurfaceReference, cudaGetTextureAlignmentOffset;

#endif
