// The result of a whole run: each kernel and each finding once, in a fixed order.
#pragma once

#include "driver/engine/Plan.h"

namespace cudalint {

struct KernelEntry {
  std::string name;
  SourcePlace place;
  KernelStatus status = KernelStatus::Analysed;
  std::string reason;
};

constexpr const char *nameOf(KernelStatus status) {
  return status == KernelStatus::Analysed ? "analysed" : status == KernelStatus::Partial ? "partial" : "skipped";
}

/// The numbers of findings that were left out.
struct Hidden {
  size_t byComments = 0, byBaseline = 0, byRevision = 0;
};

struct KernelTime {
  std::string name;
  SourcePlace place;
  uint64_t calls = 0;
  double microseconds = 0;
};

/// What `validate --run` saw.
struct ProgramRun {
  int status = 0;
  std::string problem; ///< Why its launches could not be observed.
  uint64_t calls = 0;  ///< Of all kernels, those of libraries too.
  double microseconds = 0;
  std::vector<KernelTime> kernels; ///< The user's, the longest first.
};

struct Report {
  std::vector<Finding> findings;
  std::vector<KernelEntry> kernels;
  std::vector<Problem> problems; ///< Files that could not be analysed.
  std::set<std::string> missingHeaders;
  std::vector<UnitJob> units; ///< The files that were parsed, with their flags.
  /// The files in the paths given that were linted, each with the checks that are on in it.
  std::map<std::string, CheckSet> checksByFile;
  Hidden hidden;
  std::optional<ProgramRun> run;

  size_t count(KernelStatus status) const { return std::ranges::count(kernels, status, &KernelEntry::status); }
  size_t count(Severity severity) const { return std::ranges::count(findings, severity, &Finding::severity); }
};

/// Merges the results of `plan.jobs`, and lists the kernels that no parse saw.
Report mergeResults(const Plan &plan, llvm::ArrayRef<UnitResult> results, Sources &sources);

} // namespace cudalint
