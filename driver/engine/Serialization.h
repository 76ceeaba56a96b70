// Carries jobs and results between processes and into the cache. The bytes are private to one build of cudalint.
#pragma once

#include "driver/engine/UnitJob.h"

namespace cudalint {

/// A result with the state of each file that it came from.
struct CacheEntry {
  std::map<std::string, std::string> dependencies;
  UnitResult result;
};

std::string serialize(const UnitJob &job);
std::string serialize(const CacheEntry &entry);
/// Empty for bytes that are damaged.
std::optional<CacheEntry> deserialize(llvm::StringRef bytes);

} // namespace cudalint
