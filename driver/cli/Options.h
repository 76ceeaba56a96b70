// The command line.
#pragma once

#include "core/CheckInfo.h"
#include "driver/engine/Dumper.h"
#include "driver/engine/Workers.h"
#include "driver/validate/ValidateOptions.h"
#include "driver/workspace/LintSettings.h"

#include <llvm/Support/Error.h>

namespace cudalint {

enum class Command : uint8_t { Lint, Validate, Merge, Server, Explain };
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
  LintSettings lint;                  ///< For `explain`, its paths are the checks; for `merge`, the reports.
  std::string stdinFile;              ///< The real path of the file that standard input stands for, if any.
  std::vector<Output> outputs;        ///< `--diff` takes the place of the first.
  bool showsBanks = false, showsUnchecked = false;
  std::optional<Severity> failOn = Severity::Warning;
  bool isStrict = false;
  CheckSet requiredChecks;

  std::string baseline, newBaseline, since;
  bool reportsUnusedNolint = false;
  std::optional<Shard> shard;

  std::string cudaPath;
  std::string launchFile;

  FixMode fixMode = FixMode::None;
  bool allowsUnsafeFixes = false;

  WorkerLimits workers;
  bool usesCache = true;
  DumpSettings dump;

  ValidateOptions validation;
};

/// The arguments follow the program's name. Prints and exits for `--help` and `--version`.
llvm::Expected<Options> parseOptions(llvm::ArrayRef<std::string> arguments);

} // namespace cudalint
