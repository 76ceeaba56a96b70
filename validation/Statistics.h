// Turns paired timings into a speed-up with a confidence interval, and that into a verdict.
#pragma once

#include "core/Validation.h"

#include <llvm/ADT/ArrayRef.h>

namespace cudalint {

/// The fewest pairs that give a 99% interval for a median.
constexpr size_t kFewestPairs = 8;
/// A smaller change does not count, however sure: where the code lies in memory can cause as much.
constexpr double kLeastRatio = 1.01;
constexpr double kLeastMicroseconds = 0.1;

/// The microseconds of two launches that ran one straight after the other.
struct TimedPair {
  double before = 0, after = 0;
};

/// The median of the pairs' ratios, and its 99% interval by order statistics, which assumes no distribution.
Timing summarize(llvm::ArrayRef<TimedPair> pairs);
/// Whether more samples would add nothing.
bool isSettled(const Timing &timing);
/// `NotValidated` when the interval is too wide to tell a change from none.
Verdict verdictOf(const Timing &timing);

} // namespace cudalint
