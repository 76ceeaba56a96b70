// The validation of one finding: which versions of its file to build, and what to run for a verdict.
#pragma once

#include "validation/Judge.h"
#include "validation/Lab.h"
#include "validation/Preparation.h"

namespace cudalint {

struct Instruments {
  Nvcc nvcc;
  std::string profiler, sanitizer; ///< Empty where they are missing or not wanted.
  bool sanitizesFixes = false;
  unsigned launchSeconds = 0;
  bool compilesOnly = false;
};

/// Why no run could say anything of the finding, or empty.
std::string whyNotToValidate(const Finding &finding, const Instruments &instruments);

class Experiment {
public:
  /// `original` holds the finding's file as it is.
  Experiment(const Finding &finding, Preparation preparation, BuildRequest original, const Instruments &instruments,
             Lab &lab);

  std::vector<const BuildRequest *> builds() const;
  /// It comes first, once those are built. `failures` has the error of each build that failed, by its key.
  std::optional<Validation> whyNotBuilt(const std::map<std::string, std::string> &failures);
  /// On the launch that was planned.
  Validation conclude();
  /// Leaves the counters out from now on.
  void skipCounters() { usesCounters_ = false; }
  /// On a captured launch of any kernel in the file. Only with `isThorough` are the counters read.
  Validation replay(const std::string &symbol, LaunchPlan plan, bool isThorough);
  bool fixChanges(const std::string &symbol) const;

private:
  enum class Role : uint8_t { Original, Fixed, Keeping, WithoutStatements, WithoutLoops, WithoutCost, Changed };

  void addVariant(Role role, const std::vector<Edit> &edits);
  /// Builds `Role::Changed` now, since only a run can show that it is needed.
  bool buildChanged(const std::optional<PtxChange> &change, bool isUnoptimised = false);
  std::string symbolIn(Role role, const std::string &symbol) const;
  std::optional<Version> versionOf(Role role) const;
  SourcePlace lineIn(Role role) const { return builds_.at(role).lines.at(finding_.place); }
  std::string codeOf(Role role, const std::string &symbol) const;

  Validation measure();
  const TrialRun &runWithFallback(Trial trial, const Watch &watch = {});
  const TrialRun &watchOnce(Role role, const Watch &watch, std::optional<Version> next = {});
  Validation compareWithFix();
  Validation boundGain();
  Validation confirmUnusedWork();
  void countRequests(Validation &validation);

  // In Faults.cpp.
  Validation confirmUnwrittenRead();
  Validation confirmGlobalRace();
  Validation confirmFault(const std::string &tool);
  llvm::Expected<Sighting> lookForFault(Role role, const std::string &tool);
  void sanitizeFix(Validation &validation);

  const Finding &finding_;
  std::string symbol_;
  bool usesCounters_ = true;
  Preparation preparation_;
  const Instruments &instruments_;
  Lab &lab_;
  std::map<Role, BuildRequest> builds_;
};

} // namespace cudalint
