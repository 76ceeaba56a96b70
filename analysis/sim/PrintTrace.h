// Prints launches and traces.
#pragma once

#include "analysis/sim/Simulator.h"

namespace cudalint {

/// One line, with a question mark for what is not known.
void printLaunch(const KernelSource &source, const Launch &launch, llvm::raw_ostream &out);

/// One line for each event.
void printTrace(const PreparedKernel &kernel, const Scenario &scenario, const Trace &trace, llvm::raw_ostream &out);

} // namespace cudalint
