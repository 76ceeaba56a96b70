// One launch of a kernel with nothing left open, as the simulator needs it.
#pragma once

#include "analysis/values/BlockValues.h"
#include "core/Launch.h"

namespace cudalint {

/// The first guess for an integer argument.
constexpr int64_t kRoundGuess = 1024;

struct Scenario {
  Launch launch;
  Dim3 block; ///< The launch's own shape, or a guess.
  /// Which values are guessed for the arguments that the launch does not fix: 0 gives round numbers and true flags, 1
  /// gives odd numbers and false flags.
  unsigned guess = 0;
  Taint unitStrides = 0; ///< Unknown parameters that get the value 1 instead.
  /// The blocks to run. With none given, the first runs. If the grid is known and the index matters, so do the last
  /// and, where those two differ or leave code out, one in the middle. With `Detail::Grid`, so does the second along
  /// each axis.
  std::vector<Dim3> blockIndices;
  bool isTrial = false; ///< The search chose its values, and will compare it with other runs.

  bool runsLike(const Scenario &other) const {
    return launch.runsLike(other.launch) &&
           std::tie(block, guess, unitStrides, blockIndices) ==
               std::tie(other.block, other.guess, other.unitStrides, other.blockIndices);
  }
};

} // namespace cudalint
