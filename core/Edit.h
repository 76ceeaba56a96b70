// One change to a source file.
#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace cudalint {

/// Replaces `length` bytes at `offset` of the file as it was read.
struct Edit {
  std::string file;
  uint64_t offset = 0;
  uint64_t length = 0;
  std::string text;

  auto operator<=>(const Edit &) const = default;
};

} // namespace cudalint
