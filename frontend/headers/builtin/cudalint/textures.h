// Fetches from texture objects and surface reads, which are unknown values, and surface writes, which are effects.
#pragma once

#define CUDALINT_FETCH(name)                                                                                           \
  template <class Texel, class... Args> CUDALINT_DEVICE Texel name(unsigned long long object, Args... where) {         \
    return __cudalint::unknownFrom<Texel>(__cudalint::hashOf(object, where...));                                       \
  }                                                                                                                    \
  template <class Texel, class... Args>                                                                                \
  CUDALINT_DEVICE void name(Texel *texel, unsigned long long object, Args... where) {                                  \
    *texel = name<Texel>(object, where...);                                                                            \
  }

#define CUDALINT_TEXTURE_SHAPE(shape)                                                                                  \
  CUDALINT_FETCH(tex##shape)                                                                                           \
  CUDALINT_FETCH(tex##shape##Lod)                                                                                      \
  CUDALINT_FETCH(tex##shape##Grad)                                                                                     \
  CUDALINT_FETCH(surf##shape##read)                                                                                    \
  template <class Texel, class... Args>                                                                                \
  CUDALINT_DEVICE void surf##shape##write(Texel texel, cudaSurfaceObject_t object, Args... where) {                    \
    __cudalint_write_surface(object, __cudalint::hashOf(texel, where...));                                             \
  }

CUDALINT_FETCH(tex1Dfetch)
CUDALINT_FETCH(tex2Dgather)
CUDALINT_TEXTURE_SHAPE(1D)
CUDALINT_TEXTURE_SHAPE(2D)
CUDALINT_TEXTURE_SHAPE(3D)
CUDALINT_TEXTURE_SHAPE(1DLayered)
CUDALINT_TEXTURE_SHAPE(2DLayered)
CUDALINT_TEXTURE_SHAPE(Cubemap)
CUDALINT_TEXTURE_SHAPE(CubemapLayered)
