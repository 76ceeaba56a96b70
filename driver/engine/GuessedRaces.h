// Decides what a race is worth when the block's shape had to be guessed.
#pragma once

#include "analysis/search/BlockGuesser.h"
#include "driver/engine/Runner.h"

namespace cudalint {

/// `findings` are those of `first` that every likely shape has. A race stays an error if one warp has it too. It
/// becomes a warning if the kernel is written for several warps, and is left out otherwise.
void judgeGuessedRaces(std::vector<Finding> &findings, const KernelFacts &first, BlockGuesser &guesser,
                       const Runner &runner);

} // namespace cudalint
