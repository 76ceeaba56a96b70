// What the source files held at an earlier commit, as git tells it.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <map>
#include <optional>
#include <set>
#include <string>

namespace cudalint {

struct Changes {
  std::map<std::string, std::string> earlierTexts; ///< Of the files that have changed. That of a new file is empty.
  /// Files whose past is not known: ignored ones, those in no repository, and those of a submodule that lacks its
  /// earlier commit.
  std::set<std::string> unrecorded;
};

/// In each repository, the last commit that a name shares with HEAD. In a submodule, the commit that it then had.
class Revision {
public:
  /// Fails unless the name means a commit in the repository of each path.
  static llvm::Expected<Revision> find(const std::string &name, llvm::ArrayRef<std::string> paths);

  llvm::Expected<Changes> changesTo(const std::set<std::string> &files);

private:
  /// Empty where the repository had no commit then.
  using Commit = std::optional<std::string>;

  explicit Revision(std::string name) : name_(std::move(name)) {}
  llvm::Expected<Commit> commitOf(const std::string &root);
  llvm::Expected<Commit> commitOfSubmodule(const std::string &root, const std::string &parent);
  llvm::Expected<Commit> commitByName(const std::string &root) const;

  std::string name_;
  std::set<std::string> starts_; ///< The repositories that hold the working folder or a path that was given.
  std::map<std::string, Commit> commits_;
};

} // namespace cudalint
