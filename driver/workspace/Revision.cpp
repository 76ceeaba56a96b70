#include "driver/workspace/Revision.h"

#include "core/Paths.h"
#include "driver/workspace/FileSearch.h"
#include "driver/workspace/Git.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

using namespace llvm;

/// Whether git's line about a path in the index or in a tree is that of a submodule.
bool isSubmoduleEntry(StringRef entry) { return entry.starts_with("160000 "); }

Error addChanges(const std::string &root, const std::string &commit, const std::set<std::string> &files,
                 Changes &changes) {
  std::string differences;
  std::set<std::string> tracked, untracked;
  if (Error error = git(root, {"diff", "--name-status", "-z", "--find-renames", "--ignore-submodules", commit, "--"})
                        .moveInto(differences))
    return error;
  if (Error error = joinErrors(listFiles(root).moveInto(tracked),
                               listFiles(root, {"--others", "--exclude-standard"}).moveInto(untracked)))
    return error;
  for (const std::string &file : files)
    if (untracked.contains(file))
      changes.earlierTexts[file] = "";
    else if (!tracked.contains(file))
      changes.unrecorded.insert(file);

  StringRef rest = differences;
  const auto next = [&] {
    const StringRef field = rest.split('\0').first;
    rest = rest.substr(field.size() + 1);
    return field.str();
  };
  while (!rest.empty()) {
    const std::string status = next();
    const std::string earlierName = next();
    const std::string path = root + "/" + (status[0] == 'R' ? next() : earlierName);
    // A file that is gone may have launched a kernel, or hidden another header.
    if (!files.contains(path) && (status[0] != 'D' || !hasSourceExtension(path) || sys::fs::exists(path)))
      continue;
    std::string &text = changes.earlierTexts[path];
    if (Error error = status[0] == 'A'
                          ? Error::success()
                          : git(root, {"cat-file", "blob", (commit + ":").append(earlierName)}).moveInto(text))
      return error;
  }
  return Error::success();
}

} // namespace

Expected<Revision> Revision::find(const std::string &name, ArrayRef<std::string> paths) {
  Revision revision(name);
  std::set<std::string> roots;
  for (const std::string &path : paths) {
    const std::string root = repositoryOf(realPathOf(path));
    if (root.empty())
      return createStringError("--since needs a git repository, and '" + path + "' is in none");
    roots.insert(root);
  }
  revision.starts_ = roots;
  revision.starts_.insert(repositoryOf(realPathOf(".")));
  for (const std::string &root : roots)
    if (Error error = revision.commitOf(root).takeError())
      return createStringError("--since " + name + (roots.size() > 1 ? " in '" + displayPath(root) + "'" : "") + ": " +
                               toString(std::move(error)));
  return revision;
}

Expected<Revision::Commit> Revision::commitByName(const std::string &root) const {
  Expected<std::string> commit = git(root, {"merge-base", "--end-of-options", name_, "HEAD"});
  if (commit)
    return StringRef(*commit).trim().str();
  const std::string reason = toString(commit.takeError());
  // Before the first commit, HEAD names a branch that does not exist yet.
  const std::string branch = expectedToOptional(git(root, {"symbolic-ref", "-q", "--short", "HEAD"})).value_or("");
  if (!branch.empty() && (name_ == "HEAD" || name_ + "\n" == branch) &&
      errorToBool(git(root, {"rev-parse", "-q", "--verify", "HEAD"}).takeError()))
    return std::nullopt;
  const bool isShallow = sys::fs::exists(root + "/.git/shallow");
  return createStringError((reason.empty() ? "it shares no commit with HEAD" : reason) +
                           (isShallow ? "; this clone is shallow, so fetch its history (fetch-depth: 0)" : ""));
}

Expected<Revision::Commit> Revision::commitOfSubmodule(const std::string &root, const std::string &parent) {
  Expected<Commit> outer = commitOf(parent);
  if (!outer || !*outer)
    return outer;
  Expected<std::string> entry = git(parent, {"--literal-pathspecs", "ls-tree", **outer, "--", root});
  if (!entry)
    return entry.takeError();
  // The entry is "160000 commit HASH", a tab and the path.
  const std::string commit = StringRef(*entry).split('\t').first.rsplit(' ').second.str();
  if (!isSubmoduleEntry(*entry) || errorToBool(git(root, {"cat-file", "-e", commit}).takeError()))
    return std::nullopt;
  return commit;
}

Expected<Revision::Commit> Revision::commitOf(const std::string &root) {
  if (const auto known = commits_.find(root); known != commits_.end())
    return known->second;
  // Someone who works inside a submodule means its own history.
  const std::string parent = repositoryOf(sys::path::parent_path(root));
  const bool isSubmodule =
      any_of(starts_, [&](const std::string &start) { return isWithin(parent, start); }) &&
      isSubmoduleEntry(
          expectedToOptional(git(parent, {"--literal-pathspecs", "ls-files", "--stage", "--", root})).value_or(""));
  Expected<Commit> commit = isSubmodule ? commitOfSubmodule(root, parent) : commitByName(root);
  if (commit)
    commits_[root] = *commit;
  return commit;
}

Expected<Changes> Revision::changesTo(const std::set<std::string> &files) {
  std::map<std::string, std::set<std::string>> byRepository;
  for (const std::string &file : files)
    byRepository[repositoryOf(file)].insert(file);
  Changes changes;
  for (const auto &[root, own] : byRepository) {
    // The name need not mean anything in a repository that only the headers lead to.
    const Commit commit = root.empty() ? Commit() : expectedToOptional(commitOf(root)).value_or(Commit());
    if (!commit)
      changes.unrecorded.insert(own.begin(), own.end());
    else if (Error error = addChanges(root, *commit, own, changes))
      return error;
  }
  return changes;
}

} // namespace cudalint
