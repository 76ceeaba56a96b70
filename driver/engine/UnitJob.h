// The analysis of one file, as a worker does it: what goes in, and the plain values that come out.
#pragma once

#include "driver/engine/KernelLinter.h"
#include "frontend/Environment.h"

namespace cudalint {

struct UnitJob {
  ParseInput input;
  LaunchHints hints;
  CheckSettings checks;
  std::set<std::string> reaches;  ///< The project's files that it may include, itself too.
  std::set<std::string> editable; ///< Those of them that lie in the paths given.
};

struct UnitResult {
  std::vector<KernelResult> kernels;
  LaunchMap foreignLaunches;
  ParseRecord record;
  std::string failure; ///< Why the file could not be analysed at all.
};

UnitResult analyseUnit(const UnitJob &job, const Environment &environment);

} // namespace cudalint
