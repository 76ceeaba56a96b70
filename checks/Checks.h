// Runs the checks, and collects what each one reports.
#pragma once

#include "core/Finding.h"
#include "core/KernelFacts.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <set>

namespace cudalint {

struct Thresholds {
  unsigned conflictWays = 4;  ///< From which a bank conflict is a warning.
  unsigned fillElements = 16; ///< From which a fill is worth sharing out.
  unsigned sectorRatio = 4;   ///< From which a global access counts as uncoalesced.
};

/// What the checks say of one or more runs of a kernel.
struct Outcome {
  std::vector<Finding> findings;
  std::vector<Gap> gaps;
  std::set<SourcePlace> reached; ///< The lines that could have been reported. Columns are 0.
  /// Lines that a check has seen to be sound by design, whatever other runs seem to show.
  std::set<std::pair<SourcePlace, CheckId>> refuted;
};

/// Collects what one check finds in one run of one kernel.
class Findings {
public:
  Findings(const CheckInfo &check, const KernelFacts &kernel, const Thresholds &thresholds, Outcome &outcome)
      : thresholds(thresholds), check_(check), kernel_(kernel), outcome_(outcome) {}

  /// Adds a finding with the check's usual severity, for the caller to complete. `cause` gives the numbers.
  Finding &add(const InlinedPlace &where, std::string message, const std::string &cause, std::string advice,
               Guesses guessed = 0);
  Finding &add(const SourcePlace &place, std::string message, const std::string &cause, std::string advice,
               Guesses guessed = 0) {
    return add(InlinedPlace{place, {place}}, std::move(message), cause, std::move(advice), guessed);
  }
  /// The same, at an access to a shared buffer.
  Finding &add(const SharedAccess &access, std::string message, const std::string &cause, std::string advice,
               Guesses guessed = 0);

  /// Gives the last finding that was added the work that it wastes.
  void weigh(const Work &waste) { wastes_.emplace_back(outcome_.findings.size() - 1, waste); }
  /// Gives each weighed finding the share of its line, and makes it a note if that is not worth a warning.
  void rank();

  void refute(const SourcePlace &place);
  /// Says that the check holds back something that it cannot judge.
  void passOver(Cause cause, const SourcePlace &place) { outcome_.gaps.push_back({cause, check_.reads, place}); }

  const Thresholds &thresholds;

private:
  const CheckInfo &check_;
  const KernelFacts &kernel_;
  Outcome &outcome_;
  std::vector<std::pair<size_t, Work>> wastes_; ///< By the index of the finding.
};

struct CheckSettings {
  CheckSet enabled;
  Thresholds thresholds;
};
CheckSettings defaultCheckSettings();
/// A fix must add no error, even where the checks for errors are turned off.
CheckSettings withAllErrors(CheckSettings checks);

/// Runs the enabled checks, and keeps the worst finding at each access.
Outcome runChecks(const KernelFacts &kernel, const CheckSettings &settings);
/// Both sort the findings, and leave one for each `accessKey` or for each `key`.
void keepWorstOfEachAccess(std::vector<Finding> &findings);
void keepWorstOfEachPlace(std::vector<Finding> &findings);

#define CUDALINT_CHECK(Id, ...) void check##Id(const KernelFacts &kernel, Findings &findings);
#include "core/Checks.def"

} // namespace cudalint
