#include "frontend/Checksums.h"

#include "core/Files.h"
#include "frontend/Environment.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/xxhash.h>

namespace cudalint {
namespace {

using namespace llvm;

constexpr const char *kExtension = ".checksum";

/// The file's hash and its stamp, when its checksum was written.
std::pair<std::string, std::string> readChecksum(const std::string &path) {
  const std::string text = expectedToOptional(readWholeFile(path + kExtension)).value_or("");
  const auto [hash, stamp] = StringRef(text).split(' ');
  return {hash.str(), stamp.str()};
}

} // namespace

std::string longHashOf(StringRef bytes) {
  const XXH128_hash_t hash = xxh3_128bits(arrayRefFromStringRef(bytes));
  return utohexstr(hash.high64) + utohexstr(hash.low64);
}

std::string cacheEntry(const std::string &cache, StringRef key) {
  // LLVM's pruning touches only files with this prefix.
  return cache + "/llvmcache-" + longHashOf(key);
}

std::string hashOfFile(const std::string &path) {
  const auto bytes = MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  return bytes ? utohexstr(xxh3_64bits((*bytes)->getBuffer())) : "missing";
}

void writeChecksum(const std::string &path) {
  // Without its checksum the file goes unused, which only makes the run slower.
  if (sys::fs::exists(path))
    consumeError(writeWholeFile(path + kExtension, hashOfFile(path) + " " + stampOf(path)));
}

bool matchesChecksum(const std::string &path) {
  const auto [hash, stamp] = readChecksum(path);
  if (stamp == stampOf(path))
    return true;
  if (hash != hashOfFile(path))
    return false;
  writeChecksum(path);
  return true;
}

bool removeDamagedFiles(const std::string &folder) {
  bool hasRemoved = false;
  std::error_code error;
  for (sys::fs::directory_iterator entry(folder, error), end; entry != end && !error; entry.increment(error))
    if (StringRef path = entry->path(); path.consume_back(kExtension) && sys::fs::exists(path) &&
                                        readChecksum(path.str()).first != hashOfFile(path.str()))
      hasRemoved |= !sys::fs::remove(path);
  return hasRemoved;
}

} // namespace cudalint
