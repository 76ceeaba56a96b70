#include "driver/workspace/Project.h"

#include "core/Files.h"
#include "driver/workspace/ConfigFile.h"
#include "driver/workspace/FileSearch.h"
#include "driver/workspace/Git.h"

#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

using namespace llvm;

/// A folder that is not a project, such as a home folder, is searched for headers only this far.
constexpr size_t kMostEntries = 200'000;

bool holdsAnyOf(StringRef folder, ArrayRef<const char *> names, vfs::FileSystem &files) {
  return any_of(names, [&](const char *name) { return files.exists(folder + "/" + name); });
}

/// Folders that hold many projects, and sometimes stray files.
bool isAboveProjects(StringRef folder) {
  SmallString<128> home;
  return is_contained({"", "/", "/tmp", "/var/tmp", "/usr", "/usr/local", "/opt"}, folder) ||
         (sys::path::home_directory(home) && isWithin(realPathOf(home), folder));
}

} // namespace

std::string projectRootOf(const std::string &path, vfs::FileSystem &files) {
  const std::string folder = isFolder(files, path) ? path : sys::path::parent_path(path).str();
  if (std::string repository = repositoryOf(folder, files); !repository.empty())
    return repository;
  const StringRef parent = sys::path::parent_path(folder);
  const bool isPartOfParent = is_contained({"src", "source", "csrc", "include"}, sys::path::filename(folder));
  StringRef root = isPartOfParent && !isAboveProjects(parent) ? parent : StringRef(folder);
  for (StringRef above = folder; !isAboveProjects(above); above = sys::path::parent_path(above)) {
    if (holdsAnyOf(above,
                   {"LICENSE", "LICENSE.txt", "LICENSE.md", "pyproject.toml", "compile_commands.json",
                    "build/compile_commands.json"},
                   files))
      return above.str();
    if (above.size() < root.size() && (holdsAnyOf(above, kConfigFileNames, files) ||
                                       holdsAnyOf(above, {"CMakeLists.txt", "Makefile", "setup.py", "include"}, files)))
      root = above;
  }
  return root.str();
}

const std::set<std::string> &Project::files() {
  if (!files_) {
    FoundSources found = findSources(root_, root_, sources_.fileSystem(), kMostEntries);
    files_ = std::move(found.files);
    pythonFiles_ = std::move(found.pythonFiles);
    for (const std::string &file : *files_)
      filesByName_[sys::path::filename(file)].push_back(file);
  }
  return *files_;
}

std::optional<Project::Resolved> Project::search(const std::string &name, const std::string &from) {
  if (!hasSourceExtension(name))
    return std::nullopt;
  files();
  // Shallower files win ties, since a tree's own headers lie above its copies and variants.
  const auto rank = [&](const std::string &file) { return std::pair(sharedDepth(file, from), -count(file, '/')); };
  const std::string *best = nullptr;
  for (const std::string &file : filesByName_[sys::path::filename(name)])
    if (file.ends_with("/" + name) && (!best || rank(file) > rank(*best)))
      best = &file;
  return best ? std::optional<Resolved>({*best, best->substr(0, best->size() - name.size() - 1)}) : std::nullopt;
}

/// Where the flags lead out of the project's files, the header is a library's or a generated one, and is not followed.
std::optional<Project::Resolved> Project::resolve(const WrittenInclude &include, const std::string &from,
                                                  ArrayRef<std::string> includeFolders) {
  const std::string folder = sys::path::parent_path(from).str();
  const auto isIn = [&](const std::string &each) {
    const std::string path = each + "/" + include.name;
    return sources_.programAt(path) || isRegularFile(sources_.fileSystem(), path);
  };
  if (include.isQuoted && isIn(folder))
    return Resolved{realPathOf(folder + "/" + include.name)};
  if (const auto *chosen = find_if(includeFolders, isIn); chosen != includeFolders.end()) {
    const std::string file = realPathOf(*chosen + "/" + include.name);
    return holds(file) ? std::optional(Resolved{file}) : std::nullopt;
  }
  if (isIn(folder))
    return Resolved{realPathOf(folder + "/" + include.name), folder};
  return include.isQuoted || !isIn("/usr/include") ? search(include.name, from) : std::nullopt;
}

const std::vector<Project::Resolved> &Project::directIncludesOf(const std::string &file,
                                                                const std::vector<std::string> &includeFolders) {
  const auto [entry, isNew] = direct_[includeFolders].try_emplace(file);
  if (isNew)
    for (const WrittenInclude &include : sources_.scan(file).includes)
      if (const std::optional<Resolved> found = resolve(include, file, includeFolders))
        entry->second.push_back(*found);
  return entry->second;
}

Project::Includes Project::includesOf(const std::string &file, const std::vector<std::string> &includeFolders) {
  Includes includes{{file}};
  std::vector<std::string> order{file};
  for (size_t next = 0; next < order.size(); ++next)
    for (const Resolved &include : directIncludesOf(order[next], includeFolders)) {
      if (!include.folder.empty() && !is_contained(includes.folders, include.folder))
        includes.folders.push_back(include.folder);
      if (includes.files.insert(include.file).second)
        order.push_back(include.file);
    }
  // The folders nearest to the file come first, so that its own `common.h` wins over another component's.
  stable_sort(includes.folders, [&](const std::string &a, const std::string &b) {
    return sharedDepth(a + "/", file) > sharedDepth(b + "/", file);
  });
  return includes;
}

} // namespace cudalint
