#include "driver/engine/UnitRunner.h"

#include "driver/engine/Serialization.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

namespace cudalint {
namespace {

using namespace llvm;

/// A dependency's name starts with the way that its state is taken.
constexpr char kByContents = 'c';
constexpr char kByStamp = 's';

} // namespace

std::string UnitRunner::entryPath(const UnitJob &job) const {
  const XXH128_hash_t key = xxh3_128bits(arrayRefFromStringRef(environment_.buildId + serialize(job)));
  // LLVM's pruning touches only files with this prefix.
  return environment_.cache + "/llvmcache-" + utohexstr(key.high64) + utohexstr(key.low64) + ".result";
}

std::string UnitRunner::stateOf(const std::string &dependency) {
  const std::string path = dependency.substr(1);
  if (dependency[0] == kByContents)
    return utohexstr(sources_.file(path).hash);
  const auto [entry, isNew] = stamps_.try_emplace(path);
  if (isNew)
    entry->second = stampOf(path);
  return entry->second;
}

std::map<std::string, std::string> UnitRunner::dependenciesOf(const UnitJob &job, const ParseRecord &record) {
  std::set<std::string> names;
  std::set<std::string> folders{"/usr/include", "/usr/local/include", environment_.toolkitHeaders};
  for (const std::string &file : record.userFiles) {
    names.insert(kByContents + file);
    folders.insert(sys::path::parent_path(file).str());
  }
  for (const std::string &file : record.libraryFiles)
    names.insert(kByStamp + file);
  const CompileFlags &flags = job.input.flags;
  for (const std::string &folder :
       concat<const std::string>(flags.includeFolders, flags.systemFolders, flags.guessedFolders))
    folders.insert(folder);
  // A header that appears where one was missing changes the file as much as an edit does.
  for (const std::string &header : record.missingHeaders)
    for (const std::string &folder : folders)
      names.insert((Twine(kByStamp) + folder + "/" + header).str());

  std::map<std::string, std::string> dependencies;
  for (const std::string &name : names)
    dependencies[name] = stateOf(name);
  return dependencies;
}

std::optional<UnitResult> UnitRunner::lookUp(const UnitJob &job) {
  const auto bytes = MemoryBuffer::getFile(entryPath(job));
  std::optional<CacheEntry> entry = bytes ? deserialize((*bytes)->getBuffer()) : std::nullopt;
  if (!entry || any_of(entry->dependencies, [&](const auto &each) { return stateOf(each.first) != each.second; }))
    return std::nullopt;
  return std::move(entry->result);
}

void UnitRunner::remember(const UnitJob &job, const UnitResult &result) {
  // A file that was saved while its worker ran may not be the one that was analysed.
  Sources now;
  if (any_of(result.record.userFiles, [&](const std::string &file) {
        return !job.input.overlays.contains(file) && now.file(file).hash != sources_.file(file).hash;
      }))
    return;
  // A cache that cannot be written only makes the next run slower.
  consumeError(writeToOutput(entryPath(job), [&](raw_ostream &out) {
    auto &file =
        static_cast<raw_fd_ostream &>(out << serialize(CacheEntry{dependenciesOf(job, result.record), result}));
    file.flush();
    const std::error_code error = file.error();
    file.clear_error();
    return errorCodeToError(error);
  }));
}

std::vector<UnitResult> UnitRunner::run(ArrayRef<UnitJob> jobs) {
  std::vector<UnitResult> results(jobs.size());
  std::vector<std::pair<uint64_t, size_t>> pending;
  for (const auto &[index, job] : enumerate(jobs)) {
    if (std::optional<UnitResult> stored = usesCache_ ? lookUp(job) : std::nullopt) {
      results[index] = std::move(*stored);
      continue;
    }
    uint64_t bytes = 0;
    for (const std::string &file : job.reaches)
      bytes += sources_.file(file).text.size();
    pending.emplace_back(bytes, index);
  }
  // The longest go first, so that no core is left with a long one at the end.
  sort(pending, std::greater<>());

  size_t done = 0;
  runInWorkers(
      pending.size(), limits_,
      [&](size_t position) {
        return serialize(CacheEntry{{}, analyseUnit(jobs[pending[position].second], environment_)});
      },
      [&](size_t position, Expected<std::string> bytes) {
        UnitResult &result = results[pending[position].second];
        if (!bytes)
          result.failure = toString(bytes.takeError());
        else
          result = deserialize(*bytes)
                       .value_or(CacheEntry{.result = {.failure = "its worker's answer was cut short"}})
                       .result;
        if (usesCache_ && result.failure.empty())
          remember(jobs[pending[position].second], result);
        if (onProgress)
          onProgress(++done, pending.size());
      });
  if (!pending.empty() && !environment_.cache.empty())
    pruneCache(
        environment_.cache,
        {.Interval = std::chrono::seconds(60), .Expiration = std::chrono::days(30), .MaxSizeBytes = kMaxCacheBytes});
  return results;
}

} // namespace cudalint
