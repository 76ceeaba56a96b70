// The result of a whole run: each kernel and each finding once, in a fixed order.
#pragma once

#include "driver/engine/Health.h"
#include "driver/engine/Plan.h"

namespace cudalint {

enum class KernelStatus : uint8_t { Analysed, Partial, Skipped };

struct KernelEntry {
  std::string name;
  SourcePlace place;
  bool isSkipped = false;
  std::vector<Gap> gaps; ///< Those that touch one of `checks`. A skipped kernel has one.
  bool usesSharedMemory = false;
  CheckSet checks;               ///< Those that are on in its file.
  std::optional<bool> isChanged; ///< Set under `--since`: its text has changed, or it has a gap that it did not have.
  bool failsRun = false;         ///< By `--strict` or `--require-checked`.

  KernelStatus status() const {
    return isSkipped ? KernelStatus::Skipped : gaps.empty() ? KernelStatus::Analysed : KernelStatus::Partial;
  }
  /// That of the first gap, or empty.
  std::string reason() const { return gaps.empty() ? "" : reasonOf(gaps[0], place.file); }
  /// Whether the check passed over nothing. One that is off passes over nothing.
  bool hasChecked(CheckId check) const { return !checks.contains(check) || !(modelsOf(gaps) & infoOf(check).reads); }
  std::vector<CheckId> checksTouchedBy(const Gap &gap) const;
};

constexpr const char *nameOf(KernelStatus status) {
  return status == KernelStatus::Analysed ? "analysed" : status == KernelStatus::Partial ? "partial" : "skipped";
}

/// The numbers of findings that were left out.
struct Hidden {
  size_t byComments = 0, byBaseline = 0, byRevision = 0, asRepeats = 0, withSameCause = 0;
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
  std::map<std::string, std::vector<std::string>> assumedFlags; ///< By the file that did not parse without them.
  std::vector<UnitJob> units;                                   ///< The files that were parsed, with their flags.
  std::set<std::string> sourceFiles; ///< All of the user's files that were read, headers too.
  /// The files in the paths given that were linted, each with the checks that are on in it.
  std::map<std::string, CheckSet> checksByFile;
  std::map<std::string, UnitHealth> health; ///< By the file that was parsed.
  Search search;
  Hidden hidden;
  std::optional<ProgramRun> run;
  std::vector<Finding> applied; ///< Those that `validate --fix` has fixed, with their verdicts and their old places.
  bool wasInterrupted = false;  ///< Before every finding had its verdict.

  /// Whether cudalint could not do its whole job, whatever it found.
  bool hasFailed() const {
    return !problems.empty() || wasInterrupted || (run && (run->status || !run->problem.empty()));
  }
  size_t count(KernelStatus status) const { return std::ranges::count(kernels, status, &KernelEntry::status); }
  size_t count(Severity severity) const { return std::ranges::count(findings, severity, &Finding::severity); }
};

/// Merges the results of `plan.jobs`, and lists the kernels that no parse saw.
Report mergeResults(const Plan &plan, llvm::ArrayRef<UnitResult> results, Sources &sources);

} // namespace cudalint
