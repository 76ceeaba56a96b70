// The numbers that follow from a path's tests for equality: in `case 64:` of `switch (n)`, `n / 8` is 8, even if it
// was computed before.
#pragma once

#include "core/Evaluation.h"
#include "frontend/host/FamilyBuilder.h"
#include "frontend/host/HostValue.h"

namespace cudalint {

class PinnedValues {
public:
  explicit PinnedValues(const PathConditions &conditions);

  /// False if the numbers that some tests pin make another fail.
  bool admits(const PathConditions &conditions);
  /// The value, with an integer in place of each unknown that the tests decide.
  HostValue in(const HostValue &value);

private:
  void pin(const HostTerm &term, int64_t number);
  bool isTouched(const HostTerm &term);
  TermValue valueOf(const TermPtr &term);

  InputNames names_;
  FamilyBuilder builder_{names_};
  llvm::DenseMap<Symbol, bool> touched_; ///< Whether a term has a pinned one in it.
  unsigned leastDepth_ = UINT_MAX;       ///< Of the pinned terms.
};

} // namespace cudalint
