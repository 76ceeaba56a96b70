// Runs thread blocks of a kernel on the CPU, all threads in step, and records what they touch.
#pragma once

#include "analysis/sim/Trace.h"

namespace cudalint {

/// A launch with nothing left open.
struct Scenario {
  Launch launch;
  Dim3 block;
  /// Which of the guessed values stand in for the arguments that the launch does not fix: 0 gives round
  /// numbers and true flags, 1 gives odd numbers and false flags.
  unsigned guess = 0;
  Taint unitStrides = 0;        ///< Unknown parameters that get the value 1 instead.
  bool keepsFootprints = false; ///< They are kept anyway in a run that shows a conflict or a wasteful fill.
};

/// Runs the first block and, where the grid is known and the block's index matters, the last.
std::unique_ptr<Trace> simulate(const KernelGraph &graph, const Program &program, const Scenario &scenario);

} // namespace cudalint
