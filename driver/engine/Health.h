// What is wrong in each translation unit, in a form that does not change when lines move.
#pragma once

#include "driver/engine/UnitJob.h"

namespace cudalint {

struct UnitHealth {
  struct Kernel {
    Models gaps = 0;
    bool isSkipped = false;
    std::map<std::pair<CheckId, Severity>, unsigned> findings;
  };

  bool hasFailed = false;
  size_t parseErrors = 0;
  std::set<std::string> files; ///< The user's files that it reads.
  /// By file and name. Overloads are in the order of their definitions.
  std::map<std::pair<std::string, std::string>, std::vector<Kernel>> kernels;
};

/// Whether a fix leaves a model with gaps that had none. One thread's stores cannot conflict, so sharing them out may
/// add the bank conflicts to what a kernel's gaps already hide.
constexpr bool addsGap(Models before, Models after) { return after & ~before & ~(before & kFills ? kConflicts : 0); }

/// Before comments, baselines or the configuration hide any finding.
UnitHealth healthOf(const UnitJob &job, const UnitResult &result);

/// What `after` has that `before` did not, such as "a parse error". Empty if it is no worse.
std::string harmBetween(const UnitHealth &before, const UnitHealth &after);

} // namespace cudalint
