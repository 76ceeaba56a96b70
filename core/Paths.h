// Names for files: real paths within cudalint, and short ones for people.
#pragma once

#include <llvm/ADT/Twine.h>

#include <string>

namespace cudalint {

/// Absolute, and without the symbolic links in that part of it which exists.
std::string realPathOf(const llvm::Twine &path);
bool isWithin(llvm::StringRef path, llvm::StringRef folder);
/// How many leading folders two paths share.
size_t sharedDepth(llvm::StringRef a, llvm::StringRef b);
/// Relative to the working folder when it lies below it.
std::string displayPath(llvm::StringRef path);

} // namespace cudalint
