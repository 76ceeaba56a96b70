// Skips the middle passes of a loop whose variables all advance by fixed steps, so that its last passes can be run.
#pragma once

#include "analysis/sim/Trace.h"

namespace cudalint {

/// What a loop held between two passes.
struct PassState {
  std::vector<BlockValue> carried;
  BlockValue distance; ///< Between the operands of the test that ends it, as last made.
};

/// `header` must have a leap.
PassState passStateOf(const ProgramBlock &header, Trace &trace, const std::vector<BlockValue> &registers);

/// Advances what the loop carries as far as leaves each of the threads a pass or two. `earlier` is from one pass ago.
/// Returns false if it is not known how many passes are left.
bool leap(const ProgramBlock &header, const PassState &earlier, const ThreadSet &threads, Trace &trace,
          std::vector<BlockValue> &registers);

} // namespace cudalint
