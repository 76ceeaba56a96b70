// Runs every model on a trace, and gathers their results as the plain facts that the checks read.
#pragma once

#include "analysis/sim/Simulations.h"

namespace cudalint {

/// `trace` is that of `scenario`. A second simulation, which follows the data, is made only where a race or an
/// undefined read depends on it. Footprints are kept where a fix may need them, and always with `keepsFootprints`.
KernelFacts describeRun(Simulations &simulations, const Scenario &scenario, const Trace &trace, bool keepsFootprints);

/// The facts that need no simulation. They are all that there is to say of a kernel with no effect.
KernelFacts describeSource(const PreparedKernel &kernel, const Scenario &scenario);

} // namespace cudalint
