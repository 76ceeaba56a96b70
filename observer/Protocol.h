// How cudalint and its observer talk: through files of words, in a private folder. The text is private to one build.
//
// The request has the lines "cupti PATH", "room BYTES", "wait SECONDS", "flagged SCOPED-NAME" and "known NAME".
// Each process appends to its own log, a whole line at a time. SHAPE is a symbol, the grid, the block and the dynamic
// shared bytes. PARAMETERS is each parameter's bytes in hexadecimal, with a colon before each, or a lone "-".
//   ran SHAPE CALLS CALLS-IN-GRAPHS NANOSECONDS          the symbol is "-" for all the kernels that are not the user's
//   arguments SHAPE PARAMETERS
//   snapshot SHAPE PARAMETERS FILE (ADDRESS BYTES VARIABLE)...      the file holds these regions, one after another
//   cluster SHAPE X Y Z                                  where the launch sets a cluster size
//   refusal SHAPE TEXT...
//   problem TEXT...
// Beside the logs lie the program's cubins that hold the user's kernels, and the memory map of each process.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace cudalint::observer {

constexpr const char *kFolderVariable = "CUDALINT_OBSERVER_FOLDER";
constexpr const char *kRequestFile = "/request";
constexpr const char *kLogEnding = ".log", *kCubinEnding = ".cubin", *kMapsEnding = ".maps";
/// Stands for a word that is empty.
constexpr const char *kNoWord = "-";

/// Launches with one shape are counted together, and one of them may stand for all.
struct Shape {
  std::string symbol;
  std::array<uint32_t, 3> grid{}, block{};
  uint32_t sharedBytes = 0;

  double threads() const { return 1.0 * grid[0] * grid[1] * grid[2] * block[0] * block[1] * block[2]; }
  auto operator<=>(const Shape &) const = default;
};

/// The bytes of each parameter.
using Parameters = std::vector<std::string>;

/// An allocation, or a `__device__` or `__constant__` variable.
struct Region {
  uint64_t address = 0, bytes = 0;
  std::string variable;

  bool operator==(const Region &) const = default;
};

} // namespace cudalint::observer
