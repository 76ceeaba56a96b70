// The one description of each check, made from the rows of Checks.def.
#pragma once

#include "core/Gap.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <array>
#include <set>

namespace cudalint {

enum class CheckId : uint8_t {
#define CUDALINT_CHECK(Id, ...) Id,
#include "core/Checks.def"
  UnusedNolint, ///< Has no row, as it looks at comments and not at kernels.
};

using CheckSet = std::set<CheckId>;

enum class Severity : uint8_t { Note, Warning, Error };

constexpr const char *nameOf(Severity severity) {
  return severity == Severity::Error ? "error" : severity == Severity::Warning ? "warning" : "note";
}

/// The simulations of a kernel in which a finding must hold.
enum class Scope : uint8_t {
  AnyLaunch,   ///< One real launch is enough.
  EveryLaunch, ///< Every launch and instantiation that reaches its line.
  Source,      ///< Every instantiation. It needs no launch, and guesses nothing.
};

/// How `cudalint validate` confirms a finding on a GPU.
enum class Evidence : uint8_t {
  Timing,        ///< The kernel is timed against its fix, if it has one. Their results must be equal.
  RoundedTiming, ///< The same, for a fix that changes how results are rounded.
  Wavefronts,    ///< A timing, and Nsight Compute's count of shared wavefronts.
  Sectors,       ///< A timing, and its count of global sectors.
  DeadCode,      ///< The kernel is compared with a version that lacks the work.
  Poison,        ///< The kernel runs after shared memory was filled in two ways.
  Refusal,       ///< The driver refuses the launch.
  Repetition,    ///< Two runs on the same input give different results.
  StackFrame,    ///< ptxas gives the kernel local memory.
  Racecheck,     ///< These three are tools of compute-sanitizer.
  Synccheck,
  Memcheck,
};

/// How much of the kernel's time a finding must waste to be more than a note.
enum class Worth : uint8_t {
  Always, ///< It is a mistake, or a note anyway.
  UnlessCold,
  IfHot,
};

struct CheckInfo {
  CheckId id;
  llvm::StringLiteral name;
  Severity severity; ///< Of its usual findings.
  Worth worth;
  Scope scope;
  Evidence evidence;
  Models reads; ///< It inherits their gaps.
  bool hasFix;
  bool isOnByDefault;
  llvm::StringLiteral summary;
};

/// By `CheckId`.
inline constexpr auto kCheckInfos = [] {
  constexpr bool kHasFix = true, kNoFix = false, kOn = true, kOff = false;
  return std::to_array<CheckInfo>({
#define CUDALINT_CHECK(Id, name, severity, worth, scope, evidence, ...)                                                \
  {CheckId::Id, name, Severity::severity, Worth::worth, Scope::scope, Evidence::evidence, __VA_ARGS__},
#include "core/Checks.def"
      {CheckId::UnusedNolint, "unused-nolint", Severity::Warning, Worth::Always, Scope::Source, Evidence::Timing, 0,
       kNoFix, kOff, "A NOLINT comment suppresses nothing"},
  });
}();

constexpr const CheckInfo &infoOf(CheckId check) { return kCheckInfos[static_cast<size_t>(check)]; }
constexpr llvm::StringRef nameOf(CheckId check) { return infoOf(check).name; }

/// The checks of kernels, which are those that users can turn on and off.
constexpr llvm::ArrayRef<CheckInfo> allChecks() { return {kCheckInfos.data(), kCheckInfos.size() - 1}; }

/// Null if none of `allChecks` has the name.
inline const CheckInfo *findCheck(llvm::StringRef name) {
  for (const CheckInfo &check : allChecks())
    if (check.name == name)
      return &check;
  return nullptr;
}

} // namespace cudalint
