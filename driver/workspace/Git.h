// Finds git repositories, and asks git about them.
#pragma once

#include <llvm/Support/Error.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <set>

namespace cudalint {

/// The top of the innermost repository that holds the path, or an empty string.
std::string repositoryOf(llvm::StringRef path, llvm::vfs::FileSystem &files = *llvm::vfs::getRealFileSystem());

/// Standard output, or the first line of standard error, which is empty where git fails in silence.
llvm::Expected<std::string> git(llvm::StringRef root, std::vector<llvm::StringRef> arguments);

/// The absolute paths that `git ls-files` prints with these options. With none, those of the tracked files.
llvm::Expected<std::set<std::string>> listFiles(const std::string &root, std::vector<llvm::StringRef> options = {});

} // namespace cudalint
