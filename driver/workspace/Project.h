// One source tree: its files, less those that are ignored or generated, and which of them include which.
#pragma once

#include "driver/workspace/Sources.h"

#include <llvm/ADT/StringMap.h>

#include <set>

namespace cudalint {

/// The repository that holds the path. Outside one, the working folder if it holds the path, else the path's own
/// folder.
std::string projectRootOf(const std::string &path, llvm::vfs::FileSystem &files = *llvm::vfs::getRealFileSystem());

/// The C, C++ and CUDA files below `folder`, by real path. Hidden folders, build folders and what the `.gitignore`
/// files from `root` down name are left out, though never `folder` itself.
std::set<std::string> sourceFilesIn(const std::string &folder, const std::string &root,
                                    llvm::vfs::FileSystem &files = *llvm::vfs::getRealFileSystem());

class Project {
public:
  Project(std::string root, Sources &sources) : root_(std::move(root)), sources_(sources) {}

  struct Includes {
    std::set<std::string> files;      ///< All that a file reaches, itself too.
    std::vector<std::string> folders; ///< That must be searched to find them.
  };

  const std::string &root() const { return root_; }
  const std::set<std::string> &files();
  /// Follows includes in all preprocessor branches. A name that is not beside its includer means the nearest file
  /// of the project whose path ends so.
  const Includes &includesOf(const std::string &file);

private:
  struct Resolved {
    std::string file, folder;
  };
  const std::vector<Resolved> &directIncludesOf(const std::string &file);
  std::optional<Resolved> search(const std::string &name, const std::string &from);

  std::string root_;
  Sources &sources_;
  std::optional<std::set<std::string>> files_;
  llvm::StringMap<std::vector<std::string>> filesByName_;
  std::map<std::string, std::vector<Resolved>> direct_;
  std::map<std::string, Includes> includes_;
};

} // namespace cudalint
