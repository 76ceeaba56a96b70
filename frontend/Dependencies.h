// Tells whether the files that a parse read, or looked for, are still as they were.
#pragma once

#include "core/Serialization.h"
#include "frontend/ParseInput.h"

namespace cudalint {

struct Dependency {
  enum class Kind : uint8_t {
    Contents,
    Stamp,  ///< Its size and its date.
    Target, ///< The real path that it leads to, and empty while there is none.
  };
  Kind kind = Kind::Contents;
  std::string path;

  auto operator<=>(const Dependency &) const = default;
  /// As the disk has it now.
  std::string state() const;
};

CUDALINT_RECORD(Dependency, a, b)

using DependencyStates = std::map<Dependency, std::string>;

std::set<Dependency> dependenciesOf(const ParseRecord &record);

} // namespace cudalint
