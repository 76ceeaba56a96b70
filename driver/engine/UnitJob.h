// The analysis of one translation unit: what goes in, and the plain values that come out.
#pragma once

#include "driver/engine/KernelLinter.h"
#include "driver/workspace/Sources.h"
#include "frontend/Environment.h"

namespace cudalint {

/// It holds the text of each file that differs from the disk's, so equal jobs have equal results.
struct UnitJob {
  ParseInput input;
  LaunchHints hints;
  CheckSettings checks;
  std::set<std::string> reaches;  ///< The project's files that it may include, itself too.
  std::set<std::string> editable; ///< Those of them that lie in the paths given.
  bool isSecondPass = false;      ///< It takes the place of an earlier job for its file.
  bool listsAlternatives = false;
};

/// In hexadecimal.
std::string hashOf(const UnitJob &job);
/// The size of the files that it reaches, as a measure of how long it takes.
uint64_t bytesOf(const UnitJob &job, Sources &sources);

struct UnitResult {
  std::vector<KernelResult> kernels;
  LaunchMap foreignLaunches;
  std::set<std::string> undefinedNames; ///< As in `LoweredUnit`.
  ParseRecord record;
  std::string failure; ///< Why the file could not be analysed to its end. The kernels that were finished are kept.
};

/// The reason to give for a kernel that the file's failure kept from being analysed.
std::string whyNotAnalysed(const UnitJob &job, const UnitResult &result);

/// Tells the finding which file was parsed, with which assumed flags, and whether its place is in a linked file.
void noteOrigin(Finding &finding, const UnitJob &job, const UnitResult &result);

struct AnalysisOptions {
  bool usesCache = false; ///< For the results of single kernels.
  /// Freeing an AST takes longer than most analyses, and a process that is about to exit need not.
  bool leaksMemory = false;
  unsigned idleCores = 0; ///< That may help with its kernels.
};

UnitResult analyseUnit(const UnitJob &job, const Environment &environment, Monitor &monitor, AnalysisOptions options);

} // namespace cudalint
