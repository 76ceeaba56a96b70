// What the host code says about one launch of a kernel.
#pragma once

#include "core/LaunchFamily.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace cudalint {

constexpr unsigned kWarpSize = 32;
constexpr unsigned kMaxBlockThreads = 1024, kMaxBlockDepth = 64;
constexpr int64_t kMaxGridHeight = 65'535; ///< Also its depth.
/// That a block may have unless the host code opts in to more.
constexpr int64_t kUsualSharedBytes = 48 * 1024;

struct Dim3 {
  uint32_t x = 1, y = 1, z = 1;

  uint64_t count() const { return uint64_t{x} * y * z; }
  uint32_t operator[](unsigned axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  bool isValidBlock() const {
    return x && y && z && x <= kMaxBlockThreads && y <= kMaxBlockThreads && z <= kMaxBlockDepth &&
           count() <= kMaxBlockThreads;
  }
  /// "256", "32x8" or "8x8x4".
  std::string text() const {
    return std::to_string(x) + (y > 1 || z > 1 ? "x" + std::to_string(y) : "") + (z > 1 ? "x" + std::to_string(z) : "");
  }
  auto operator<=>(const Dim3 &) const = default;
};

/// One scalar or pointer that a launch passes: a whole parameter, or a field of a struct passed by value.
struct LaunchArgument {
  unsigned parameter = 0;
  uint64_t offset = 0;            ///< In bytes, within the parameter.
  std::optional<int64_t> integer; ///< Also 0 for a null pointer.
  std::optional<double> real;
  unsigned buffer = 0;           ///< Non-zero for a pointer to memory; equal within a launch for the same memory.
  std::optional<uint64_t> bytes; ///< The size of that memory, where the host code allocates it.
  bool isDiscarded = false;      ///< The host frees that memory without reading it or passing it on.
  bool isAllocated = false;      ///< The host code shows where that memory is allocated.
  std::optional<int64_t> start;  ///< For such memory, the bytes from its beginning to the pointer.

  bool operator==(const LaunchArgument &) const = default;
};

/// The inputs whose values were chosen to make a launch, by their names.
using ChosenValues = std::vector<std::pair<std::string, int64_t>>;

struct Launch {
  std::optional<Dim3> block;
  std::optional<Dim3> grid;
  std::optional<uint64_t> dynamicSharedBytes;
  std::vector<LaunchArgument> arguments; ///< Only those that are known.
  SourcePlace place;                     ///< No line where a comment or an option gave the shape.
  bool isObserved = false;               ///< Its values are those of a run of the program.
  std::vector<LaunchFamily> families;    ///< The formulas for what is not known, one for each way to the launch.
  ChosenValues chosen;
  bool mayOptIn = true; ///< The host code may have let the kernel have more than the usual shared memory.

  const LaunchArgument *argumentAt(unsigned parameter, uint64_t offset = 0) const {
    for (const LaunchArgument &argument : arguments)
      if (argument.parameter == parameter && argument.offset == offset)
        return &argument;
    return nullptr;
  }
  bool hasValidBlock() const { return block.value_or(Dim3()).isValidBlock(); }
  bool runsLike(const Launch &other) const {
    return std::tie(block, grid, dynamicSharedBytes, arguments) ==
           std::tie(other.block, other.grid, other.dynamicSharedBytes, other.arguments);
  }
};

/// A launch that a run of the program made.
struct ObservedLaunch {
  std::string file;          ///< That defines the kernel.
  std::string instantiation; ///< For people to read.
  std::string symbol;
  Dim3 grid, block;
  unsigned sharedBytes = 0;
  std::map<std::string, std::string> arguments; ///< Numbers by their names. A pointer is here only if it is null.

  bool operator==(const ObservedLaunch &) const = default;
};

/// Launches by the kernel's mangled name.
using LaunchMap = std::map<std::string, std::vector<Launch>>;

constexpr size_t kMostStatedCombinations = 64;
constexpr const char *kTooManyValues = "a kernel's stated values may make at most 64 combinations";

/// What comments or the configuration state of one kernel.
struct StatedLaunches {
  std::vector<Dim3> blocks;
  /// By the name of a parameter, or of a field such as "params.rows".
  std::map<std::string, std::vector<int64_t>> values;

  bool empty() const { return blocks.empty() && values.empty(); }
  bool hasTooManyValues() const {
    size_t combinations = 1;
    for (const auto &[name, each] : values)
      combinations = std::min(combinations * each.size(), kMostStatedCombinations + 1);
    return combinations > kMostStatedCombinations;
  }
};

/// What is known of launches from outside the file that is parsed.
struct LaunchHints {
  LaunchMap fromOtherFiles;
  std::map<std::pair<std::string, unsigned>, StatedLaunches> stated; ///< By the file and line of the kernel's name.
  std::vector<ObservedLaunch> observed;
  std::optional<Dim3> fallback; ///< For kernels with no other known shape.
};

} // namespace cudalint
