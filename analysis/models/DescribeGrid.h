// Runs the models of global memory and of warps' masks on a trace of several blocks.
#pragma once

#include "analysis/sim/Simulations.h"

namespace cudalint {

/// `trace` is that of `scenario`, with `Detail::Grid`. Its blocks are run again with their data only where two threads
/// store to one byte.
KernelFacts describeGrid(Simulations &simulations, const Scenario &scenario, const Trace &trace);

} // namespace cudalint
