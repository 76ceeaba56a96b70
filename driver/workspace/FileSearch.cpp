#include "driver/workspace/FileSearch.h"

#include "core/Files.h"
#include "core/Paths.h"
#include "core/SourcePlace.h"
#include "driver/workspace/Git.h"
#include "driver/workspace/IgnoreRules.h"

#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

using namespace llvm;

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

  FoundSources found;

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
      const bool isAFolder = isPlainFolder || (!isPlain && isFolder(files_, path));
      if (isAFolder ? sys::path::filename(path) == ".git" || isWithin(folder, target())
                    : !isWanted(path) || (!isPlain && !isRegularFile(files_, path)))
        continue;
      if (rules_.ignores(path, isAFolder) || (isAFolder && isGenerated(path, files_)))
        leftOut_.push_back((real + "/" + sys::path::filename(path)).str());
      else if (isAFolder)
        walk(path, target(), mostEntries);
      else
        add(target());
    }
    // An overlay of file systems says this of an empty folder too.
    if (error && error != std::errc::no_such_file_or_directory)
      found.unreadable[real] = error.message();
  }

  void addTrackedFiles() {
    found.hasLeftOut = !leftOut_.empty();
    std::map<std::string, std::set<std::string>> tracked;
    for (const std::string &path : leftOut_) {
      const std::string root = repositoryOf(sys::path::parent_path(path), files_);
      const auto [entry, isNew] = tracked.try_emplace(root);
      if (Error error = isNew && !root.empty() ? listFiles(root).moveInto(entry->second) : Error::success())
        found.whyNotTracked = toString(std::move(error));
      // The character after '/' ends the paths that lie below this one.
      for (const std::string &file : make_range(entry->second.lower_bound(path), entry->second.lower_bound(path + '0')))
        if (isWithin(file, path))
          addTracked(file);
    }
  }

private:
  static bool isWanted(StringRef path) { return hasSourceExtension(path) || isPython(path); }

  void add(const std::string &real) { (isPython(real) ? found.pythonFiles : found.files).insert(real); }

  void addTracked(const std::string &path) {
    if (isWanted(path) && isRegularFile(files_, path))
      add(realPathOf(path));
    // Of a submodule, git lists only the folder.
    else if (files_.exists(path + "/.git"))
      for (const std::string &file : expectedToOptional(listFiles(path)).value_or(std::set<std::string>()))
        addTracked(file);
  }

  vfs::FileSystem &files_;
  IgnoreRules rules_;
  std::set<std::string> visited_;
  std::vector<std::string> leftOut_;
  size_t entries_ = 0;
};

} // namespace

bool hasSourceExtension(StringRef path) {
  return is_contained(
      {".cu", ".cuh", ".h", ".hpp", ".hh", ".hxx", ".inl", ".inc", ".ipp", ".tpp", ".cpp", ".cc", ".cxx", ".c"},
      StringRef(sys::path::extension(path).lower()));
}

bool isPython(StringRef path) { return path.ends_with(".py") || isNotebook(path); }

FoundSources findSources(const std::string &folder, const std::string &root, vfs::FileSystem &files,
                         size_t mostEntries) {
  Walker walker(files);
  walker.readRules(root, "/.git/info/exclude");
  for (size_t end = root.size(); isWithin(folder, root) && end < folder.size(); end = folder.find('/', end + 1))
    walker.readRules(folder.substr(0, end));
  walker.walk(folder, realPathOf(folder), mostEntries);
  walker.addTrackedFiles();
  return std::move(walker.found);
}

} // namespace cudalint
