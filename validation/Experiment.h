// The validation of one finding: which versions of its file to build, and what to run for a verdict.
#pragma once

#include "validation/Lab.h"
#include "validation/Preparation.h"

namespace cudalint {

struct Instruments {
  std::string profiler, sanitizer; ///< Empty where they are missing or not wanted.
  bool sanitizesFixes = false;
  unsigned launchSeconds = 0;
};

/// Why no run could say anything of the finding, or empty.
std::string whyNotToValidate(const Finding &finding, const Instruments &instruments);

class Experiment {
public:
  /// `original` holds the finding's file as it is.
  Experiment(const Finding &finding, Preparation preparation, BuildRequest original, const Instruments &instruments,
             Lab &lab);

  std::vector<const BuildRequest *> builds() const;
  /// `failures` has the error of each build that failed, by its key. With `compilesOnly`, nothing runs.
  Validation conclude(const std::map<std::string, std::string> &failures, bool compilesOnly);

private:
  enum class Role : uint8_t { Original, Fixed, Keeping, WithoutStatements, WithoutLoops };

  void addVariant(Role role, const std::vector<Edit> &edits);
  std::optional<Version> versionOf(Role role) const;
  SourcePlace lineIn(Role role) const;
  std::string codeOf(Role role) const;

  Validation measure();
  const TrialRun &runWithFallback(Trial trial, const Watch &watch = {});
  const TrialRun &watchOnce(Role role, const Watch &watch);
  Validation compareWithFix();
  Validation confirmUnusedWork();
  Validation confirmFault(const std::string &tool);
  void sanitizeFix(Validation &validation);
  void countRequests(Validation &validation);

  const Finding &finding_;
  Preparation preparation_;
  const Instruments &instruments_;
  Lab &lab_;
  std::map<Role, BuildRequest> builds_;
};

} // namespace cudalint
