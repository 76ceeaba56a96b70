// Decides whether a fix's results are the original's, given how much the original differs from itself.
#pragma once

#include "validation/Data.h"
#include "validation/Trial.h"

namespace cudalint {

class Tolerance {
public:
  explicit Tolerance(const LaunchPlan &plan) : plan_(plan), own_(plan.buffers.size()) {}

  /// Both take one difference for each buffer, from the original's first run: that of a later run, and the fix's.
  void learn(llvm::ArrayRef<Difference> differences);
  Comparison judge(llvm::ArrayRef<Difference> differences) const;

private:
  const LaunchPlan &plan_;
  std::vector<std::optional<double>> own_; ///< Empty for a buffer that the original always fills with the same bytes.
};

} // namespace cudalint
