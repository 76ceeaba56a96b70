// The scalars and pointers that a kernel takes, under the names by which users give them values.
#pragma once

#include "core/KernelSource.h"

namespace llvm {
class Function;
class Type;
} // namespace llvm

namespace cudalint {

struct NamedArgument {
  std::string name;     ///< As the source writes it, such as "params.rows", or else by its offset.
  std::string position; ///< The same, but always by its offset for a field, as in "params+8".
  unsigned parameter = 0;
  uint64_t offset = 0;
  llvm::Type *type = nullptr;
};

std::vector<NamedArgument> namedArgumentsOf(const llvm::Function &kernel, const KernelSource &source);

} // namespace cudalint
