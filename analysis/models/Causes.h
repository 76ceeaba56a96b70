// Traces a fault back to the line that its author has to change.
#pragma once

#include "analysis/models/Bounds.h"
#include "analysis/models/Races.h"

namespace cudalint {

/// The branch that ends a basic block, or the `return` that it leads to on one side.
Detour detourAt(const Trace &trace, uint32_t block, const KernelSource &source);

/// The last branch before the event at which `thread` left those that take part in it.
std::optional<Detour> detourOf(const Trace &trace, const Event &event, unsigned thread, const KernelSource &source);

/// The store that would have written what the fault reads, if a thread had not gone round it.
std::optional<SkippedWrite> skippedWriteOf(const Trace &trace, const Fault &read, const KernelSource &source);

/// For each race, one that the same barrier would cure. The fewest barriers are used.
std::vector<size_t> leadersOf(llvm::ArrayRef<RacingPair> races);

} // namespace cudalint
