// Turns the shared accesses of the source into those that the GPU issues, by merging and dropping as nvcc does.
#pragma once

#include "analysis/sim/Trace.h"

namespace cudalint {

struct IssuedAccess {
  const Event *event = nullptr; ///< The first of those that it stands for.
  BlockValue offset;
  unsigned width = 0;
};

std::vector<IssuedAccess> issuedAccessesOf(const Trace &trace);

} // namespace cudalint
