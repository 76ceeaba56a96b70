// Finds the shared accesses whose lanes queue for a bank.
#pragma once

#include "analysis/models/TraceGaps.h"

namespace cudalint {

struct ConflictFacts {
  ByAccess<WorstRequest> conflicts;
  /// A sample of all the requests to each buffer that has a conflict, by which another layout can be judged.
  llvm::DenseMap<ObjectId, std::vector<IssuedRequest>> requests;
  TraceGaps gaps; ///< Accesses that would conflict if data left all their lanes active.
};

ConflictFacts findBankConflicts(const Trace &trace);

} // namespace cudalint
