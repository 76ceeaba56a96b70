#include "driver/workspace/Git.h"

#include "driver/workspace/Tool.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <unistd.h>

namespace cudalint {
namespace {

using namespace llvm;

/// A hook inherits variables that tie git to one repository, and that would mislead it in a submodule.
std::vector<StringRef> environmentForGit() {
  std::vector<StringRef> kept;
  for (char **each = environ; *each; ++each)
    if (!is_contained({"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"},
                      StringRef(*each).split('=').first))
      kept.emplace_back(*each);
  return kept;
}

} // namespace

std::string repositoryOf(StringRef path, vfs::FileSystem &files) {
  while (!path.empty() && !files.exists(path + "/.git"))
    path = sys::path::parent_path(path);
  return path.str();
}

Expected<std::string> git(StringRef root, std::vector<StringRef> arguments) {
  arguments.insert(arguments.begin(), {"git", "-c", "core.fsmonitor=false", "-C", root});
  return runTool(arguments, "", environmentForGit());
}

Expected<std::set<std::string>> listFiles(const std::string &root, std::vector<StringRef> options) {
  options.insert(options.begin(), {"ls-files", "-z"});
  Expected<std::string> names = git(root, std::move(options));
  if (!names)
    return names.takeError();
  std::set<std::string> paths;
  for (const StringRef name : split(*names, '\0'))
    if (!name.empty())
      paths.insert((StringRef(root).rtrim('/') + "/" + name).str());
  return paths;
}

} // namespace cudalint
