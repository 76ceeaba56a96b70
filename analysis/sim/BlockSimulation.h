// Runs one thread block of a kernel, all threads in step.
#pragma once

#include "analysis/program/PreparedKernel.h"
#include "analysis/sim/Scenario.h"
#include "analysis/sim/Trace.h"

namespace cudalint {

/// Adds the block's events to the trace.
void simulateBlock(const PreparedKernel &kernel, const Scenario &scenario, Trace &trace, Dim3 blockIndex);

} // namespace cudalint
