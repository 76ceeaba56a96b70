// Says what is missing between the two accesses of a race: a barrier, or a wait for asynchronous work.
#pragma once

#include "analysis/models/Races.h"

namespace cudalint {

/// `accessOf` gives an event's index among the run's shared accesses. The race's leader is left for the caller.
Race describeRace(const Trace &trace, const RacingPair &pair, const KernelSource &source,
                  llvm::function_ref<unsigned(const Event &)> accessOf);

} // namespace cudalint
