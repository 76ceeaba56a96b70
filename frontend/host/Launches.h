// Finds a file's kernel launches, and as much of their shapes and arguments as the host code fixes.
#pragma once

#include "core/Launch.h"
#include "frontend/UnitIndex.h"

#include <llvm/ADT/MapVector.h>

namespace cudalint {

/// By the kernel's canonical declaration, in the order of the program, without duplicates.
using KernelLaunches = llvm::MapVector<const clang::FunctionDecl *, std::vector<Launch>>;

KernelLaunches findLaunches(const TranslationUnit &unit, const UnitIndex &index);

} // namespace cudalint
