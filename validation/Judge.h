// Draws verdicts from what was measured.
#pragma once

#include "validation/Trial.h"
#include "validation/tools/Profiler.h"

namespace cudalint {

constexpr const char *kWroteNothing = "the kernel wrote nothing, so the comparison proves nothing";

Validation notValidated(std::string reason);

/// The trial's second version has the fix.
Validation judgeFix(const TrialResult &result);
/// The trial's second version is an empty kernel.
Validation judgeIdleKernel(const TrialResult &result);
/// The trial's second version lacks the dead statements.
Validation judgeDeadPart(const TrialResult &result, bool hasSameCode);
/// For a finding that has no fix to time.
Validation judgeRequest(const RequestCost &cost, Traffic traffic);

/// What a sanitizer saw in one version of the kernel.
struct Sighting {
  unsigned reports = 0;
  bool namesLine = false;
  std::string condition; ///< Where it took another build than the original to name the line.
};
Validation judgeFault(const std::string &tool, const Sighting &before, const std::optional<Sighting> &after);

/// `result` is of the kernel against a version that lacks only the finding's cost.
Validation judgeBound(const TrialResult &result);
/// `result` is of the kernel after shared memory was filled in two ways.
Validation judgePoison(const TrialResult &result);
/// For a launch that should be refused. Its arguments are 0, so one that is accepted may fault.
Validation judgeRefusal(const TrialResult &result);
/// For several runs of one kernel on the same input.
Validation judgeRepetition(const TrialResult &result, bool hasPauses);
Validation judgeStackFrame(uint64_t bytes);

} // namespace cudalint
