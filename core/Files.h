// Reads and writes whole files, with errors that name them.
#pragma once

#include <llvm/Support/Error.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace cudalint {

llvm::Expected<std::string> readWholeFile(const std::string &path);
/// Writes a new file and then renames it, so that a failure leaves the old one whole. The owner, the permissions and
/// links of both kinds are kept. `mayReplace` is asked at the last moment. The error does not name the file.
llvm::Error replaceFile(const std::string &path, llvm::StringRef text,
                        llvm::function_ref<llvm::Error()> mayReplace = nullptr);
/// The same, after making the folders that lead to it.
llvm::Error writeWholeFile(const std::string &path, llvm::StringRef text);

/// Both follow symbolic links.
bool isFolder(llvm::vfs::FileSystem &files, const llvm::Twine &path);
bool isRegularFile(llvm::vfs::FileSystem &files, const llvm::Twine &path);

} // namespace cudalint
