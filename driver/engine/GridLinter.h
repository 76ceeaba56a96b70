// Lints what the launches of one instantiation do as whole grids: their limits, global memory and warps' masks.
#pragma once

#include "analysis/search/BearingInputs.h"
#include "analysis/search/LaunchChoice.h"
#include "driver/engine/Runner.h"

namespace cudalint {

/// Simulations take their steps from `budget`, and none is begun once that is spent. The outcome reaches no line.
Outcome lintGrids(const Runner &runner, const LaunchChoice &choice, const StatedLaunches &stated, int64_t &budget);

} // namespace cudalint
