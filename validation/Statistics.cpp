#include "validation/Statistics.h"

#include <cmath>

namespace cudalint {
namespace {

constexpr double kTailProbability = 0.005;
constexpr unsigned kPairsToSettle = 48;
constexpr double kSettledWidth = 1.005;
constexpr double kWidestUsefulInterval = 1.04;

template <typename Project> std::vector<double> sorted(llvm::ArrayRef<TimedPair> pairs, Project project) {
  std::vector<double> values(pairs.size());
  std::ranges::transform(pairs, values.begin(), project);
  std::ranges::sort(values);
  return values;
}

double medianOf(const std::vector<double> &values) {
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// How many values at each end lie outside the interval. The number below the true median is binomial.
size_t valuesInTail(size_t count) {
  const auto n = static_cast<double>(count);
  double below = 0;
  for (size_t rank = 0;; ++rank) {
    const auto k = static_cast<double>(rank);
    below += std::exp(std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1) - n * std::log(2));
    if (below > kTailProbability)
      return rank ? rank - 1 : 0;
  }
}

} // namespace

Timing summarize(llvm::ArrayRef<TimedPair> pairs) {
  const std::vector<double> ratios = sorted(pairs, [](TimedPair pair) { return pair.before / pair.after; });
  const size_t tail = valuesInTail(pairs.size());
  return {.beforeMicroseconds = medianOf(sorted(pairs, &TimedPair::before)),
          .afterMicroseconds = medianOf(sorted(pairs, &TimedPair::after)),
          .speedup = medianOf(ratios),
          .low = ratios[tail],
          .high = ratios[ratios.size() - 1 - tail],
          .samples = static_cast<unsigned>(pairs.size())};
}

bool isSettled(const Timing &timing) {
  return timing.samples >= kPairsToSettle && timing.high / timing.low <= kSettledWidth;
}

Verdict verdictOf(const Timing &timing) {
  if (timing.samples < kFewestPairs)
    return Verdict::NotValidated;
  if (std::abs(timing.beforeMicroseconds - timing.afterMicroseconds) >= kLeastMicroseconds) {
    if (timing.low >= kLeastRatio)
      return Verdict::Confirmed;
    if (timing.high <= 1 / kLeastRatio)
      return Verdict::Slower;
  }
  return timing.high / timing.low > kWidestUsefulInterval ? Verdict::NotValidated : Verdict::NoGain;
}

} // namespace cudalint
