// Reads and writes whole files, with errors that name them.
#pragma once

#include <llvm/Support/Error.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace cudalint {

llvm::Expected<std::string> readWholeFile(const std::string &path);
/// Makes the folders that lead to it.
llvm::Error writeWholeFile(const std::string &path, llvm::StringRef text);

/// Both follow symbolic links.
bool isFolder(llvm::vfs::FileSystem &files, const llvm::Twine &path);
bool isRegularFile(llvm::vfs::FileSystem &files, const llvm::Twine &path);

} // namespace cudalint
