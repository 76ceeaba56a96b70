// Turns the shared accesses of the source into those that the GPU issues, by merging and dropping as nvcc does.
#pragma once

#include "analysis/sim/Trace.h"

namespace cudalint {

struct IssuedAccess {
  const Event *event = nullptr; ///< The first of those that it stands for.
  BlockValue offset;
  unsigned width = 0;
};

/// Whether a shared access goes through the banks, at addresses that are known well enough to count its wavefronts.
bool isCountable(const Trace &trace, const Event &event);

/// Of the countable ones.
std::vector<IssuedAccess> issuedAccessesOf(const Trace &trace);

} // namespace cudalint
