#include "driver/workspace/Revision.h"

#include "driver/workspace/Project.h"
#include "frontend/Environment.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

namespace cudalint {
namespace {

using namespace llvm;

/// Standard output, or the first line of standard error, which is empty where git fails in silence.
Expected<std::string> git(StringRef root, std::vector<StringRef> arguments) {
  const ErrorOr<std::string> program = sys::findProgramByName("git");
  if (!program)
    return createStringError("git is not installed");
  std::array<SmallString<128>, 2> paths;
  std::array<FileRemover, 2> removers;
  for (auto [path, remover] : zip(paths, removers)) {
    if (const std::error_code error = sys::fs::createTemporaryFile("cudalint-git", "", path))
      return createStringError("cannot make a temporary file: " + error.message());
    remover.setFile(path);
  }
  arguments.insert(arguments.begin(), {"git", "-C", root});
  const int status = sys::ExecuteAndWait(*program, arguments, std::nullopt, {StringRef(), paths[0], paths[1]});
  const auto text = MemoryBuffer::getFile(paths[status == 0 ? 0 : 1]);
  if (!text)
    return errorCodeToError(text.getError());
  if (status != 0)
    return createStringError((*text)->getBuffer().split('\n').first);
  return (*text)->getBuffer().str();
}

} // namespace

Expected<Revision> Revision::find(const std::string &name, const std::string &path) {
  const std::string root = projectRootOf(realPathOf(path));
  if (!sys::fs::exists(root + "/.git"))
    return createStringError("--since needs a git repository, and '" + path + "' is in none");
  Expected<std::string> commit = git(root, {"merge-base", "--end-of-options", name, "HEAD"});
  if (commit)
    return Revision(root, StringRef(*commit).trim().str());
  const std::string reason = toString(commit.takeError());
  const bool isShallow = sys::fs::exists(root + "/.git/shallow");
  return createStringError("--since " + name + ": " + (reason.empty() ? "it shares no commit with HEAD" : reason) +
                           (isShallow ? "; this clone is shallow, so fetch its history (fetch-depth: 0)" : ""));
}

Expected<std::map<std::string, std::string>> Revision::earlierTexts(const std::set<std::string> &files) const {
  std::string changes;
  std::string untracked;
  if (Error error = git(root_, {"diff", "--name-status", "-z", "--find-renames", commit_, "--"}).moveInto(changes))
    return error;
  if (Error error = git(root_, {"ls-files", "-z", "--others", "--exclude-standard"}).moveInto(untracked))
    return error;

  std::map<std::string, std::string> texts;
  for (const StringRef name : split(untracked, '\0'))
    if (const std::string path = root_ + "/" + name.str(); files.contains(path))
      texts[path] = "";
  StringRef rest = changes;
  const auto next = [&] {
    const StringRef field = rest.split('\0').first;
    rest = rest.substr(field.size() + 1);
    return field.str();
  };
  while (!rest.empty()) {
    const std::string status = next();
    const std::string earlierName = next();
    const std::string path = root_ + "/" + (status[0] == 'R' ? next() : earlierName);
    if (!files.contains(path))
      continue;
    if (status[0] == 'A')
      texts[path] = "";
    else if (Error error = git(root_, {"cat-file", "blob", commit_ + ":" + earlierName}).moveInto(texts[path]))
      return error;
  }
  return texts;
}

} // namespace cudalint
