#include "driver/workspace/Project.h"

#include "core/Files.h"
#include "driver/workspace/IgnoreRules.h"

#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

using namespace llvm;

/// A folder that is not a project, such as a home folder, is searched for headers only this far.
constexpr size_t kMostEntries = 200'000;

bool isSource(StringRef path) {
  return is_contained(
      {".cu", ".cuh", ".h", ".hpp", ".hh", ".hxx", ".inl", ".inc", ".ipp", ".tpp", ".cpp", ".cc", ".cxx", ".c"},
      StringRef(sys::path::extension(path).lower()));
}

bool isGenerated(const std::string &folder, vfs::FileSystem &files) {
  const StringRef name = sys::path::filename(folder);
  return name.starts_with(".") || name.starts_with("cmake-build-") ||
         is_contained({"build", "CMakeFiles", "node_modules", "site-packages", "__pycache__"}, name) ||
         any_of(std::array{"/CMakeCache.txt", "/CACHEDIR.TAG", "/pyvenv.cfg", "/conda-meta"},
                [&](const char *mark) { return files.exists(folder + mark); });
}

class Walker {
public:
  explicit Walker(vfs::FileSystem &files) : files_(files) {}

  std::set<std::string> found;

  void readRules(const std::string &folder, const char *name = "/.gitignore") {
    if (const auto text = files_.getBufferForFile(folder + name))
      rules_.add(folder, (*text)->getBuffer());
  }

  void walk(const std::string &folder, const std::string &real, size_t mostEntries) {
    // Remembering real paths ends loops of symbolic links.
    if (!visited_.insert(real).second)
      return;
    readRules(folder);
    std::error_code error;
    for (vfs::directory_iterator entry = files_.dir_begin(folder, error), end;
         entry != end && !error && entries_++ < mostEntries; entry.increment(error)) {
      const std::string path = entry->path().str();
      const bool isPlain = entry->type() == sys::fs::file_type::regular_file;
      const bool isPlainFolder = entry->type() == sys::fs::file_type::directory_file;
      const auto target = [&] {
        return isPlain || isPlainFolder ? (real + "/" + sys::path::filename(path)).str() : realPathOf(path);
      };
      if (isPlainFolder || (!isPlain && isFolder(files_, path))) {
        if (!rules_.ignores(path, true) && !isGenerated(path, files_) && !isWithin(folder, target()))
          walk(path, target(), mostEntries);
      } else if (isSource(path) && !rules_.ignores(path, false) && (isPlain || isRegularFile(files_, path))) {
        found.insert(target());
      }
    }
  }

private:
  vfs::FileSystem &files_;
  IgnoreRules rules_;
  std::set<std::string> visited_;
  size_t entries_ = 0;
};

std::set<std::string> walkFrom(const std::string &folder, const std::string &root, size_t mostEntries,
                               vfs::FileSystem &files) {
  Walker walker(files);
  walker.readRules(root, "/.git/info/exclude");
  for (size_t end = root.size(); isWithin(folder, root) && end < folder.size(); end = folder.find('/', end + 1))
    walker.readRules(folder.substr(0, end));
  walker.walk(folder, realPathOf(folder), mostEntries);
  return std::move(walker.found);
}

} // namespace

std::string projectRootOf(const std::string &path, vfs::FileSystem &files) {
  const std::string folder = isFolder(files, path) ? path : sys::path::parent_path(path).str();
  for (StringRef above = folder; !above.empty(); above = sys::path::parent_path(above))
    if (files.exists(above + "/.git"))
      return above.str();
  const std::string working = realPathOf(".");
  return isWithin(folder, working) && working != "/" ? working : folder;
}

std::set<std::string> sourceFilesIn(const std::string &folder, const std::string &root, vfs::FileSystem &files) {
  return walkFrom(folder, root, ~size_t{0}, files);
}

const std::set<std::string> &Project::files() {
  if (!files_) {
    files_ = walkFrom(root_, root_, kMostEntries, sources_.fileSystem());
    for (const std::string &file : *files_)
      filesByName_[sys::path::filename(file)].push_back(file);
  }
  return *files_;
}

std::optional<Project::Resolved> Project::search(const std::string &name, const std::string &from) {
  if (!isSource(name))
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

const std::vector<Project::Resolved> &Project::directIncludesOf(const std::string &file) {
  const auto [entry, isNew] = direct_.try_emplace(file);
  if (!isNew)
    return entry->second;
  const std::string folder = sys::path::parent_path(file).str();
  for (const WrittenInclude &include : sources_.scan(file).includes)
    if (isRegularFile(sources_.fileSystem(), folder + "/" + include.name))
      entry->second.push_back({realPathOf(folder + "/" + include.name), include.isQuoted ? "" : folder});
    else if (include.isQuoted || !sources_.fileSystem().exists("/usr/include/" + include.name))
      if (const std::optional<Resolved> found = search(include.name, file))
        entry->second.push_back(*found);
  return entry->second;
}

const Project::Includes &Project::includesOf(const std::string &file) {
  const auto [entry, isNew] = includes_.try_emplace(file);
  Includes &includes = entry->second;
  if (!isNew)
    return includes;
  includes.files.insert(file);
  std::vector<std::string> order{file};
  for (size_t next = 0; next < order.size(); ++next)
    for (const Resolved &include : directIncludesOf(order[next])) {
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
