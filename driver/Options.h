// The command line.
#pragma once

#include "checks/Checks.h"
#include "driver/Workers.h"
#include "driver/validate/ValidateOptions.h"
#include "frontend/CompileFlags.h"

#include <llvm/Support/Error.h>

namespace cudalint {

enum class Command : uint8_t { Lint, Validate, Explain };
enum class Format : uint8_t { Text, Json };
enum class FixMode : uint8_t { None, Apply, Diff };

struct Options {
  Command command = Command::Lint;
  std::vector<std::string> paths; ///< For `explain`, the check.
  Format format = Format::Text;
  std::string output = "-";
  CheckSettings checks;
  std::optional<Severity> failOn = Severity::Warning;
  bool isStrict = false;

  std::string database;
  CompileFlags flags;
  std::optional<Dim3> block;
  std::string cudaPath;

  FixMode fixMode = FixMode::None;
  bool allowsUnsafeFixes = false;

  WorkerLimits workers;
  bool usesCache = true;

  ValidateOptions validation;
};

/// Prints and exits for `--help` and `--version`. It can be called once in a process.
llvm::Expected<Options> parseOptions(llvm::ArrayRef<const char *> arguments);

/// Applies a list such as "a,b,-c" to `enabled`: plain names replace the set, "all" names every check, and a minus
/// removes one.
llvm::Error selectChecks(llvm::StringRef list, std::set<std::string, std::less<>> &enabled);

/// One line that names an unknown check, and the nearest known one.
llvm::Error unknownCheck(llvm::StringRef name);

} // namespace cudalint
