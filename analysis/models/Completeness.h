// Tells how much of a kernel's use of shared memory a trace shows. What it does not show is a gap for every model that
// would have read it.
#pragma once

#include "analysis/models/TraceGaps.h"

namespace cudalint {

/// The models of shared memory and of barriers, as far as they have anything to examine in the kernel. A barrier that
/// no thread's index can steer needs no simulation to be right.
Models subjectsOf(const PreparedKernel &kernel);

struct Completeness {
  /// The buffers with an access that did not run, or whose addresses are not all known.
  llvm::DenseSet<ObjectId> incomplete;
  std::vector<const Site *> notRun; ///< Shared accesses.
  TraceGaps gaps;
};

Completeness completenessOf(const PreparedKernel &kernel, const Trace &trace);

} // namespace cudalint
