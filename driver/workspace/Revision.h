// What the source files held at an earlier commit, as git tells it.
#pragma once

#include <llvm/Support/Error.h>

#include <map>
#include <set>
#include <string>

namespace cudalint {

class Revision {
public:
  /// The last commit that `name` shares with HEAD, in the repository that holds `path`.
  static llvm::Expected<Revision> find(const std::string &name, const std::string &path);

  /// The earlier text of each of `files` that has changed since. That of a new file is empty.
  llvm::Expected<std::map<std::string, std::string>> earlierTexts(const std::set<std::string> &files) const;

private:
  Revision(std::string root, std::string commit) : root_(std::move(root)), commit_(std::move(commit)) {}

  std::string root_, commit_;
};

} // namespace cudalint
