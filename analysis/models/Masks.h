// Finds shuffles and votes whose mask does not match the lanes that make them.
#pragma once

#include "analysis/models/TraceGaps.h"

namespace cudalint {

struct MaskFacts {
  std::vector<MaskFault> faults;
  TraceGaps gaps;
};

MaskFacts findMaskFaults(const Trace &trace, const KernelSource &source);

/// Whether the kernel has a shuffle or a vote that some launch could get wrong.
bool hasDoubtfulMask(const PreparedKernel &kernel);

} // namespace cudalint
