// The operations in which threads exchange values: shuffles and votes.
#pragma once

#include "analysis/ptx/Calls.h"
#include "analysis/values/BlockValues.h"

namespace cudalint {

/// `control` packs the segment mask and the clamp, as in PTX's `shfl.sync`.
BlockValue shuffle(BlockValues &values, ShuffleMode mode, BlockValue value, BlockValue selector, BlockValue control);

/// Reduces `value` over each run of `groupSize` threads: a warp, or the block for a voting barrier.
BlockValue vote(BlockValues &values, VoteMode mode, unsigned groupSize, BlockValue value, const ThreadSet &active,
                const ThreadSet &certain);

} // namespace cudalint
