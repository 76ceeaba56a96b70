#include "driver/engine/ResultCache.h"

#include "core/Files.h"
#include "driver/engine/Records.h"
#include "frontend/Checksums.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

using namespace llvm;

/// The state of each file that a result came from, and the result.
using Entry = std::pair<DependencyStates, UnitResult>;

} // namespace

std::string ResultCache::entryPath(const UnitJob &job) const {
  return cacheEntry(environment_.cache, environment_.buildId + serialize(job)) + ".result";
}

std::string ResultCache::stateOf(const Dependency &dependency) {
  if (dependency.kind == Dependency::Kind::Contents)
    return utohexstr(sources_.file(dependency.path).hash);
  const auto [entry, isNew] = states_.try_emplace(dependency);
  if (isNew)
    entry->second = dependency.state();
  return entry->second;
}

DependencyStates ResultCache::statesOf(const UnitJob &job, const ParseRecord &record) {
  std::set<Dependency> dependencies = dependenciesOf(record);
  // Fixes are judged by the headers of inactive branches too.
  for (const std::string &file : job.reaches)
    dependencies.insert({.path = file});
  // Fixes are laid out in the style of the nearest of these.
  for (const std::string &file : job.editable)
    for (StringRef folder = sys::path::parent_path(file); !folder.empty(); folder = sys::path::parent_path(folder))
      for (const char *name : {"/.clang-format", "/_clang-format"})
        dependencies.insert({.path = folder.str() + name});

  DependencyStates states;
  for (const Dependency &each : dependencies)
    states[each] = stateOf(each);
  return states;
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
             [&](const auto &each) { return stateOf({Dependency::Kind::Target, each.first}).empty() == each.second; }))
    return;
  Entry entry{statesOf(job, result.record), result};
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
