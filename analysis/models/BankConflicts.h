// Finds the shared accesses whose lanes queue for a bank.
#pragma once

#include "analysis/models/Merging.h"
#include "analysis/models/TraceGaps.h"

namespace cudalint {

/// Counts the wavefronts of an access in all warps, once for each pattern of addresses.
class WavefrontCounter {
public:
  struct Count {
    unsigned wavefronts = 0, wasted = 0;
    unsigned worstWarp = 0;
    BankCost worst;
  };

  explicit WavefrontCounter(const Trace &trace) : trace_(trace) {}
  const Count &countOf(const IssuedAccess &access);

private:
  const Trace &trace_;
  llvm::DenseMap<std::tuple<PatternId, ThreadSetId, uint32_t>, Count> known_;
};

struct ConflictFacts {
  ByAccess<WorstRequest> conflicts;
  /// A sample of all the requests to each buffer that has a conflict, by which another layout can be judged.
  llvm::DenseMap<ObjectId, std::vector<IssuedRequest>> requests;
  TraceGaps gaps; ///< Accesses that would conflict if data left all their lanes active.
};

ConflictFacts findBankConflicts(const Trace &trace, llvm::ArrayRef<IssuedAccess> issued);

} // namespace cudalint
