// Lays a fix out in the user's style.
#pragma once

#include "core/Edit.h"
#include "frontend/TranslationUnit.h"

namespace cudalint {

/// The edits, formatted as the nearest `.clang-format` asks, if there is one. That reads each file whole, so it is left
/// until a fix is tried.
std::vector<Edit> formatted(const TranslationUnit &unit, llvm::ArrayRef<Edit> edits);

} // namespace cudalint
