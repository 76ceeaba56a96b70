// One planned launch of a kernel, and what each finding in that kernel takes from it.
#pragma once

#include "analysis/program/PreparedKernel.h"
#include "core/KernelFacts.h"
#include "validation/Preparation.h"
#include "validation/Spec.h"

namespace cudalint {

class PlannedKernel {
public:
  /// With no spec, not even an empty one, the launches come from a program and none is planned.
  PlannedKernel(const PreparedKernel &kernel, const Finding &first, std::vector<LaunchFamily> families,
                const Spec *spec);

  /// Whether the finding was seen in the launch that this was planned from.
  bool serves(const Finding &finding) const;
  Preparation prepare(const Finding &finding) const;

private:
  LaunchedKernel seenIn_;
  bool expectsFault_;
  Preparation preparation_;
  std::vector<KernelFacts> facts_; ///< Of each small plan, and last of the plan itself or else of `seenIn_`.
};

} // namespace cudalint
