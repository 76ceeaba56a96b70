// Unified diffs, as `git apply` takes them.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace cudalint {

/// Empty when the texts are equal. `name` is the path to show.
std::string unifiedDiff(llvm::StringRef name, llvm::StringRef before, llvm::StringRef after);

} // namespace cudalint
