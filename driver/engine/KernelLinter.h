// Runs the checks over each instantiation and launch of a file's kernels, and keeps the findings that are sure.
#pragma once

#include "checks/Checks.h"
#include "driver/engine/Monitor.h"
#include "frontend/LoweredUnit.h"

namespace cudalint {

/// How much was known of the way that the kernel is used. Where files share a kernel, those that knew most count.
enum class LaunchKnowledge : uint8_t { None, GuessedTemplate, GuessedLaunch, Launch };

struct KernelResult {
  std::string name;
  SourcePlace place;
  bool isLaunched = false; ///< By this file.
  bool isGuessed = false;  ///< This file does not instantiate the template.
  std::vector<Gap> gaps;
  bool usesSharedMemory = false;
  LaunchKnowledge knowledge = LaunchKnowledge::None; ///< `None` if no instantiation was analysed.
  std::vector<std::string> launchedSymbols;
  std::vector<std::string> unlaunchedSymbols; ///< Instantiations that another file might launch.
  std::vector<Finding> findings;
  std::map<std::string, bool> statedArguments; ///< The names that the user gives values for, and whether it has each.
};

struct LintedKernel {
  KernelResult result;
  std::set<SourcePlace> reached; ///< The lines of its accesses and buffers. Columns are 0.
  std::vector<KernelFacts> runs; ///< Kept only where there are findings. They point into the `LoweredUnit`.

  /// The runs cannot be stored or sent.
  friend auto fieldsOf(LintedKernel &kernel) { return std::tie(kernel.result, kernel.reached); }
};

class KernelCache;

struct KernelLintRequest {
  const LaunchHints &hints;
  const CheckSettings &checks;
  Monitor &monitor;
  /// Keep every run, with its footprints, to compare with those before the fix. Look for all errors in those runs.
  bool checksFix = false;
  const KernelCache *cache = nullptr;
  unsigned idleCores = 0;
};

/// It uses up the kernels' IR.
std::vector<LintedKernel> lintKernels(LoweredUnit &unit, const KernelLintRequest &request);

} // namespace cudalint
