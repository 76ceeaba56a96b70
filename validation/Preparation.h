// What is worked out from the source for one finding, before anything is built.
#pragma once

#include "core/Finding.h"
#include "validation/LaunchPlan.h"
#include "validation/PtxChange.h"

namespace cudalint {

/// Variants of the source that show whether unused work runs, and what it would cost.
struct DeadCodeEdits {
  std::vector<Edit> keeping; ///< They need `kKeepPrelude`.
  std::vector<Edit> withoutStatements, withoutLoops;
};

struct Preparation {
  std::string problem; ///< Why the kernel cannot be launched.
  std::string spec;    ///< To print if the launch turns out to be wrong.
  LaunchPlan plan;
  std::optional<LaunchPlan> cautiousPlan; ///< With more room and smaller indices, to try if the first one faults.
  std::optional<LaunchPlan> fullPlan;
  bool needsReference = false; ///< Nothing in the file makes nvcc emit the kernel.
  DeadCodeEdits deadCode;
  /// With fewer blocks, for a tool to watch. In the end only the smallest that shows the finding is left, if any does.
  std::vector<LaunchPlan> smallPlans;
  std::optional<double> lineWavefronts; ///< Those of the finding's line in the watched plan, by the simulator's count.
  std::optional<PtxChange> removal;     ///< For a finding with no fix.
  std::vector<Edit> onePass;            ///< In its place for a serial sum: ends the loop after its first pass.
  bool callsPointer = false;
};

/// Whether a version of the kernel can be made that lacks the finding's cost.
inline bool hasCostToRemove(const Finding &finding) {
  return finding.share && infoOf(finding.check).worth != Worth::Always &&
         infoOf(finding.check).evidence != Evidence::StackFrame;
}

struct UnitPreparation {
  std::vector<std::string> userFiles;
  std::vector<Preparation> findings;
};

} // namespace cudalint
