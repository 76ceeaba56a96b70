#include "validation/Tolerance.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>

namespace cudalint {
namespace {

using namespace llvm;

/// A fix may differ this many times as much as the original does from itself.
constexpr double kMargin = 4;
/// Reordered sums stay below this. More is a race.
constexpr double kMostRounding = 0.02;

} // namespace

void Tolerance::learn(ArrayRef<Difference> differences) {
  for (const auto &[own, difference] : zip(own_, differences))
    if (difference.firstByte)
      own = std::max(own.value_or(0), difference.deviation);
}

Comparison Tolerance::judge(ArrayRef<Difference> differences) const {
  Comparison result{.text = formatv("identical bytes in {0} buffer{1}", own_.size(), own_.size() == 1 ? "" : "s")};
  for (const auto &[buffer, own, difference] : zip(plan_.buffers, own_, differences)) {
    const double allowed = std::max(plan_.tolerance, kMargin * own.value_or(0));
    if (own.value_or(0) > std::max(kMostRounding, plan_.tolerance)) {
      result = {.match = Match::Unstable,
                .text = "the original leaves something else in '" + buffer.name + "' from run to run"};
    } else if (difference.firstByte && (allowed == 0 || difference.deviation > allowed)) {
      std::string text = formatv("'{0}' differs from byte {1}", buffer.name,
                                 static_cast<int64_t>(*difference.firstByte - buffer.lead));
      if (std::isfinite(difference.deviation))
        text += formatv(", by up to {0:e1} of a value", difference.deviation);
      return {.match = Match::Different, .text = text};
    } else if (difference.firstByte && result.match == Match::Same) {
      result.text = formatv("'{0}' is equal within a tolerance of {1:e1}{2}", buffer.name, allowed,
                            own ? ", since the original differs from itself from run to run" : "");
    }
  }
  return result;
}

} // namespace cudalint
