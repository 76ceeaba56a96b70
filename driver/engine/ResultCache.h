// Stores each file's result, and serves it again while nothing that it depends on has changed.
#pragma once

#include "driver/engine/UnitJob.h"
#include "frontend/Dependencies.h"

namespace cudalint {

/// The cache holds the results and the precompiled headers. Past this size the least recently used are removed.
constexpr uint64_t kMaxCacheBytes = uint64_t{2} << 30;

/// Where the user has no cache folder, or it cannot be written, nothing is stored.
class ResultCache {
public:
  ResultCache(const Environment &environment, Sources &sources) : environment_(environment), sources_(sources) {}

  std::optional<UnitResult> lookUp(const UnitJob &job);
  void store(const UnitJob &job, const UnitResult &result);
  void prune() const;

private:
  std::string entryPath(const UnitJob &job) const;
  std::string stateOf(const Dependency &dependency);
  DependencyStates statesOf(const UnitJob &job, const ParseRecord &record);

  const Environment &environment_;
  Sources &sources_;
  DependencyStates states_;
};

} // namespace cudalint
