// Makes a texture object over memory on the GPU.
#pragma once

#include "validation/LaunchPlan.h"
#include "validation/gpu/Gpu.h"

namespace cudalint {

/// A texture has this many rows of this many 4-byte elements. A coordinate outside it is clamped.
constexpr size_t kTextureSide = 4096;
constexpr size_t kTextureBytes = kTextureSide * kTextureSide * 4;

/// Returns its handle. The context owns it.
uint64_t makeTexture(Gpu &gpu, TextureUse use, DeviceAddress memory);

} // namespace cudalint
