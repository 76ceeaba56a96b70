#include "validation/gpu/Texture.h"

#include <array>

namespace cudalint {
namespace {

// From cuda.h.
constexpr uint32_t kLinear = 2, kPitched = 3, kUnsigned32 = 3, kFloat = 0x20, kClamp = 1, kReadAsInteger = 1;

struct ResourceDescription {
  uint32_t type;
  DeviceAddress memory;
  uint32_t format, channels;
  size_t bytesOrWidth, height, pitch;
  std::array<uint32_t, 24> reserved;
};

struct TextureDescription {
  std::array<uint32_t, 3> addressModes;
  uint32_t filter, flags;
  std::array<uint32_t, 21> reserved;
};

static_assert(sizeof(ResourceDescription) == 144 && sizeof(TextureDescription) == 104);

} // namespace

uint64_t makeTexture(Gpu &gpu, TextureUse use, DeviceAddress memory) {
  const uint32_t format = use.holdsIntegers ? kUnsigned32 : kFloat;
  const ResourceDescription resource =
      use.dimensions == 1
          ? ResourceDescription{kLinear, memory, format, 1, kTextureBytes}
          : ResourceDescription{kPitched, memory, format, 1, kTextureSide, kTextureSide, kTextureBytes / kTextureSide};
  const TextureDescription texture{{kClamp, kClamp, kClamp}, 0, use.holdsIntegers ? kReadAsInteger : 0};
  uint64_t handle = 0;
  gpu.call("cuTexObjectCreate", &handle, &resource, &texture, static_cast<void *>(nullptr));
  return handle;
}

} // namespace cudalint
