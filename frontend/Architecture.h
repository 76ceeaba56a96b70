// GPU architectures by nvcc's names, and the macros that nvcc defines for each.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace cudalint {

/// Of two architectures, the greater has more code enabled.
struct Architecture {
  /// The features beyond those that later GPUs keep: none, those of the family (`f`), or all of this GPU's (`a`).
  enum class Extras : uint8_t { None, Family, All };

  unsigned number = 0;
  Extras extras = Extras::None;

  /// Reads a name such as "sm_90a" or "compute_100f". It fails for one that Clang cannot parse for.
  static std::optional<Architecture> parse(llvm::StringRef name);

  /// Such as "sm_100f".
  std::string name() const;
  /// Clang knows no families, and parses for their plain architecture.
  std::string nameForClang() const;
  /// `NAME=VALUE` for each macro that nvcc defines on the device side only.
  std::vector<std::string> deviceMacros() const;

  auto operator<=>(const Architecture &) const = default;
};

} // namespace cudalint
