#include "driver/engine/ResultCache.h"

#include "core/Files.h"
#include "driver/engine/Records.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

using namespace llvm;

/// A dependency's name starts with the way that its state is taken.
constexpr char kByContents = 'c';
constexpr char kByStamp = 's';
constexpr char kByTarget = 't'; ///< The real path that it leads to, and empty while there is none.

/// The state of each file that a result came from, and the result.
using Entry = std::pair<std::map<std::string, std::string>, UnitResult>;

} // namespace

std::string ResultCache::entryPath(const UnitJob &job) const {
  // LLVM's pruning touches only files with this prefix.
  return environment_.cache + "/llvmcache-" + hashOf(job, environment_.buildId) + ".result";
}

std::string ResultCache::stateOf(const std::string &dependency) {
  const std::string path = dependency.substr(1);
  if (dependency[0] == kByContents)
    return utohexstr(sources_.file(path).hash);
  const auto [entry, isNew] = states_.try_emplace(dependency);
  if (isNew)
    entry->second = dependency[0] == kByStamp ? stampOf(path) : sys::fs::exists(path) ? realPathOf(path) : "";
  return entry->second;
}

std::map<std::string, std::string> ResultCache::dependenciesOf(const UnitJob &job, const ParseRecord &record) {
  std::set<std::string> names;
  // Fixes are judged by the headers of inactive branches too.
  for (const std::string &file : concat<const std::string>(record.userFiles, record.otherUserFiles, job.reaches))
    names.insert(kByContents + file);
  for (const std::string &file : record.libraryFiles)
    names.insert(kByStamp + file);
  // A header that appears where the preprocessor looked in vain changes the file as much as an edit does.
  for (const std::string &path : make_first_range(record.lookups))
    names.insert(kByTarget + path);
  // Fixes are laid out in the style of the nearest of these.
  for (const std::string &file : job.editable)
    for (StringRef folder = sys::path::parent_path(file); !folder.empty(); folder = sys::path::parent_path(folder))
      for (const char *name : {"/.clang-format", "/_clang-format"})
        names.insert(kByContents + folder.str() + name);

  std::map<std::string, std::string> dependencies;
  for (const std::string &name : names)
    dependencies[name] = stateOf(name);
  return dependencies;
}

std::optional<UnitResult> ResultCache::lookUp(const UnitJob &job) {
  if (environment_.cache.empty())
    return std::nullopt;
  const auto bytes = MemoryBuffer::getFile(entryPath(job));
  std::optional<Entry> entry = bytes ? expectedToOptional(deserialize<Entry>((*bytes)->getBuffer())) : std::nullopt;
  if (!entry || any_of(entry->first, [&](const auto &each) { return stateOf(each.first) != each.second; }))
    return std::nullopt;
  return std::move(entry->second);
}

void ResultCache::store(const UnitJob &job, const UnitResult &result) {
  // A file that was saved while its worker ran may not be the one that was analysed.
  Sources now;
  if (environment_.cache.empty() || any_of(result.record.allUserFiles(), [&](const std::string &file) {
        return !job.input.overlays.contains(file) && now.file(file).hash != sources_.file(file).hash;
      }))
    return;
  if (any_of(result.record.lookups,
             [&](const auto &each) { return stateOf(kByTarget + each.first).empty() == each.second; }))
    return;
  Entry entry{dependenciesOf(job, result.record), result};
  entry.second.record.libraryFiles.clear();
  entry.second.record.lookups.clear();
  // A cache that cannot be written only makes the next run slower.
  consumeError(writeWholeFile(entryPath(job), serialize(entry)));
}

void ResultCache::prune() const {
  if (!environment_.cache.empty())
    pruneCache(
        environment_.cache,
        {.Interval = std::chrono::seconds(60), .Expiration = std::chrono::days(30), .MaxSizeBytes = kMaxCacheBytes});
}

} // namespace cudalint
