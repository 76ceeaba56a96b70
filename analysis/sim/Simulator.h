// Runs thread blocks of a kernel on the CPU, all threads in step, and records what they touch.
#pragma once

#include "analysis/program/PreparedKernel.h"
#include "analysis/sim/Scenario.h"
#include "analysis/sim/Trace.h"

namespace cudalint {

/// The trace points into `kernel`.
std::unique_ptr<Trace> simulate(const PreparedKernel &kernel, const Scenario &scenario,
                                Detail detail = Detail::Addresses);

} // namespace cudalint
