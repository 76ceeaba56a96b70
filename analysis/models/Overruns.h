// Finds global accesses outside an allocation whose size is known.
#pragma once

#include "analysis/models/TraceGaps.h"

namespace cudalint {

struct OverrunFacts {
  std::vector<Overrun> overruns;
  TraceGaps gaps;
};

OverrunFacts findOverruns(const Trace &trace, const KernelSource &source);

} // namespace cudalint
