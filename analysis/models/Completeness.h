// Tells how much of a kernel's use of shared memory a trace shows.
#pragma once

#include "analysis/models/Accesses.h"

namespace cudalint {

struct Completeness {
  /// The buffers with an access that did not run, or whose addresses are not all known.
  llvm::DenseSet<ObjectId> incomplete;
  std::vector<const Site *> notRun; ///< Shared accesses.
  std::vector<std::string> gaps;    ///< Why the analysis is partial.
};

Completeness completenessOf(const PreparedKernel &kernel, const Trace &trace, const SharedBuffers &buffers);

} // namespace cudalint
