// Gives a kernel's parameters their values for one run: those of the launch, or guessed ones.
#pragma once

#include "analysis/sim/Memory.h"
#include "analysis/sim/Scenario.h"

namespace cudalint {

/// Such an argument needs a small guess.
bool isShiftAmount(const llvm::Value &value);

/// Sets the parameters' registers, and the contents of the structs that are passed by value.
void bindArguments(const KernelGraph &graph, const Scenario &scenario, Trace &trace, Memory &memory,
                   std::vector<BlockValue> &registers);

} // namespace cudalint
