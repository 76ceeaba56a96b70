// The command line.
#pragma once

#include "checks/Checks.h"
#include "driver/engine/Workers.h"
#include "driver/validate/ValidateOptions.h"
#include "frontend/CompileFlags.h"

#include <llvm/Support/Error.h>

namespace cudalint {

enum class Command : uint8_t { Lint, Validate, Merge, Explain };
enum class Format : uint8_t { Text, Json, Sarif, Github, Gitlab, Markdown, Html };
enum class FixMode : uint8_t { None, Apply, Diff };

struct Output {
  Format format = Format::Text;
  std::string file = "-";
};

struct Shard {
  unsigned index = 1; ///< From 1.
  unsigned count = 1;
};

struct Options {
  Command command = Command::Lint;
  std::vector<std::string> arguments; ///< As given, less the program's name.
  std::set<std::string> stated;       ///< The names of the options that were given.
  std::vector<std::string> paths;     ///< For `explain`, the check; for `merge`, the reports.
  std::vector<Output> outputs;        ///< `--diff` takes the place of the first.
  bool showsBanks = false;
  std::string configFile;
  std::string checks; ///< A list for `selectChecks`, which is applied after the configuration's.
  std::optional<Severity> failOn = Severity::Warning;
  bool isStrict = false;

  std::string baseline, newBaseline, since;
  bool reportsUnusedNolint = false;
  std::optional<Shard> shard;

  std::string database;
  CompileFlags flags;
  std::optional<Dim3> block;
  std::string cudaPath;
  std::string launchFile;
  std::vector<ObservedLaunch> observedLaunches; ///< From that file, and from `--run`.

  FixMode fixMode = FixMode::None;
  bool allowsUnsafeFixes = false;

  WorkerLimits workers;
  bool usesCache = true;

  ValidateOptions validation;
};

/// The arguments follow the program's name. Prints and exits for `--help` and `--version`.
llvm::Expected<Options> parseOptions(llvm::ArrayRef<std::string> arguments);

llvm::StringRef version();

/// Reads a value of `--fail-on`; "never" is the empty one.
llvm::Error chooseLevel(llvm::StringRef option, llvm::StringRef given, std::optional<Severity> &level);

/// Applies a list such as "a,b,-c" to `enabled`: plain names replace the set, "all" names every check, and a minus
/// removes one.
llvm::Error selectChecks(llvm::StringRef list, std::set<std::string, std::less<>> &enabled);

llvm::StringRef nearestOf(llvm::StringRef name, llvm::ArrayRef<llvm::StringRef> names);
llvm::StringRef nearestCheck(llvm::StringRef name);
/// One line that names an unknown check, and the nearest known one.
llvm::Error unknownCheck(llvm::StringRef name);

} // namespace cudalint
