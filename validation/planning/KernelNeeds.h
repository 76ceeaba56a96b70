// Reads from a kernel's IR what its launch needs beside a shape, numbers and buffers.
#pragma once

#include "validation/LaunchPlan.h"

#include <map>
#include <set>

namespace llvm {
class Function;
} // namespace llvm

namespace cudalint {

struct KernelNeeds {
  /// By the parameter, and the offset in it.
  std::map<std::pair<unsigned, uint64_t>, TextureUse> textures;
  std::set<std::pair<unsigned, uint64_t>> selectors; ///< Arguments that by themselves index a variable.
  bool usesTextures = false;                         ///< Or surfaces.
  bool hasOtherTextures = false;                     ///< Some are not in `textures`, and cannot be made.
  bool callsPointer = false;
  bool isCooperative = false;  ///< It synchronises its grid.
  bool hasClusterSize = false; ///< It declares one.
};

KernelNeeds needsOf(const llvm::Function &kernel);

/// Whether arithmetic on the plan's arguments alone, such as `width * height`, leaves the range of `int`, or gives a
/// shift too long a distance. A wider type holds such a number, but no buffer is made that large.
bool overflows(const llvm::Function &kernel, const LaunchPlan &plan);

} // namespace cudalint
