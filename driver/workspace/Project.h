// One source tree: its files, less those that are ignored or generated, and which of them include which.
#pragma once

#include "driver/workspace/Sources.h"

#include <llvm/ADT/StringMap.h>

#include <set>

namespace cudalint {

/// The repository that holds the path. Outside one, the nearest folder with a file that only the top of a project has,
/// or else the outermost one with a file that any part of it may have. The working folder plays no part.
std::string projectRootOf(const std::string &path, llvm::vfs::FileSystem &files);

class Project {
public:
  Project(std::string root, Sources &sources) : root_(std::move(root)), sources_(sources) {}

  struct Includes {
    std::set<std::string> files;      ///< All that a file reaches, itself too.
    std::vector<std::string> folders; ///< That must be searched to find them, beside those of the flags.
  };

  const std::string &root() const { return root_; }
  const std::set<std::string> &files();
  const std::set<std::string> &pythonFiles() {
    files();
    return pythonFiles_;
  }
  bool holds(const std::string &file) { return isWithin(file, root_) && files().contains(file); }
  /// Follows includes in all preprocessor branches. A name that is neither beside its includer nor in one of
  /// `includeFolders` means the nearest file of the project whose path ends so.
  Includes includesOf(const std::string &file, const std::vector<std::string> &includeFolders);

private:
  struct Resolved {
    std::string file, folder;
  };
  const std::vector<Resolved> &directIncludesOf(const std::string &file,
                                                const std::vector<std::string> &includeFolders);
  std::optional<Resolved> resolve(const WrittenInclude &include, const std::string &from,
                                  llvm::ArrayRef<std::string> includeFolders);
  std::optional<Resolved> search(const std::string &name, const std::string &from);

  std::string root_;
  Sources &sources_;
  std::optional<std::set<std::string>> files_;
  std::set<std::string> pythonFiles_;
  llvm::StringMap<std::vector<std::string>> filesByName_;
  std::map<std::vector<std::string>, std::map<std::string, std::vector<Resolved>>> direct_;
};

} // namespace cudalint
