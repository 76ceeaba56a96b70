// The operations in which threads exchange values: shuffles and votes.
#pragma once

#include "analysis/ptx/Calls.h"
#include "analysis/values/BlockValues.h"

namespace cudalint {

/// The threads that come to a shuffle or a vote.
struct Participants {
  const ThreadSet &active, &certain;
  std::optional<BlockValue> mask; ///< The lanes that each thread names. Without it, all active threads take part.
};

/// `control` packs the segment mask and the clamp, as in PTX's `shfl.sync`. A lane that does not take part gives an
/// unknown value.
BlockValue shuffle(BlockValues &values, ShuffleMode mode, BlockValue value, BlockValue selector, BlockValue control,
                   const Participants &participants);

/// Reduces `value` over those that take part in each run of `groupSize` threads: a warp, or the block for a barrier.
BlockValue vote(BlockValues &values, VoteMode mode, unsigned groupSize, BlockValue value,
                const Participants &participants);

} // namespace cudalint
