// Reads from a kernel's IR what its launch needs beside a shape, numbers and buffers.
#pragma once

#include "validation/LaunchPlan.h"

#include <map>

namespace llvm {
class Function;
} // namespace llvm

namespace cudalint {

struct KernelNeeds {
  /// By the parameter, and the offset in it.
  std::map<std::pair<unsigned, uint64_t>, TextureUse> textures;
  bool usesTextures = false;     ///< Or surfaces.
  bool hasOtherTextures = false; ///< Some are not in `textures`, and cannot be made.
  bool callsPointer = false;
  bool isCooperative = false;  ///< It synchronises its grid.
  bool hasClusterSize = false; ///< It declares one.
};

KernelNeeds needsOf(const llvm::Function &kernel);

/// Whether 32-bit arithmetic on the plan's arguments alone, such as `width * height`, leaves the range of `int`, or
/// gives a shift too long a distance.
bool overflows(const llvm::Function &kernel, const LaunchPlan &plan);

} // namespace cudalint
