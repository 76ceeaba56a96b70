// Finds the source files in a folder.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <map>
#include <set>

namespace cudalint {

/// That of a C, C++ or CUDA file.
bool hasSourceExtension(llvm::StringRef path);

/// A Python file or a notebook.
bool isPython(llvm::StringRef path);

struct FoundSources {
  std::set<std::string> files; ///< By real path.
  std::set<std::string> pythonFiles;
  std::map<std::string, std::string> unreadable; ///< Folders, with the reason.
  bool hasLeftOut = false;
  std::string whyNotTracked; ///< Why git could not say which of the files that were left out it tracks.
};

/// Hidden folders, build folders and what the `.gitignore` files from `root` down name are left out, but for `folder`
/// itself and the files that git tracks.
FoundSources findSources(const std::string &folder, const std::string &root,
                         llvm::vfs::FileSystem &files = *llvm::vfs::getRealFileSystem(), size_t mostEntries = SIZE_MAX);

} // namespace cudalint
