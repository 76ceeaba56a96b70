// Reads compile_commands.json, whether it was written for nvcc or for Clang.
#pragma once

#include "frontend/CompileFlags.h"

#include <llvm/Support/Error.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <map>

namespace cudalint {

class CompileDatabase {
public:
  /// `path` is the file, or its folder.
  static llvm::Expected<CompileDatabase> load(llvm::StringRef path, llvm::vfs::FileSystem &files);
  /// The database in a project's root or in one of its build folders, or an empty string.
  static std::string findIn(llvm::StringRef root, llvm::vfs::FileSystem &files);

  /// The file's own flags or, for one that is not listed, those of the nearest CUDA file. Null in an empty database.
  const CompileFlags *flagsFor(llvm::StringRef file) const;
  /// The files that it compiles as CUDA, by real path.
  const std::map<std::string, CompileFlags, std::less<>> &cudaFiles() const { return files_; }

private:
  std::map<std::string, CompileFlags, std::less<>> files_;
};

} // namespace cudalint
