// Finds the smallest and the largest values that the host code lets a family's inputs have.
#pragma once

#include "core/Evaluation.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace cudalint {

class Extremes {
public:
  /// The family must outlive it.
  explicit Extremes(const LaunchFamily &family);

  /// With every size as near to `size` as can be. Lost inputs get no value.
  std::optional<Point> near(int64_t size) const;
  /// Whether the host code's tests pass, as far as they can be evaluated.
  bool admits(const Point &point) const;
  /// Whether a test that cannot be evaluated bears on the input.
  bool isDoubtful(const Point &point, size_t input) const;
  /// Whether a test compares a number with something that is not known, such as a limit of the GPU.
  bool hasOpenBound(const Point &point) const;
  /// The point with another value for the input, and for those that a test ties to it.
  Point with(Point point, size_t input, int64_t value) const;
  /// The point with the input at its largest, if a test refuses all above some value.
  std::optional<Point> raised(const Point &point, size_t input) const;
  /// The point with the input as near to `goal` as keeps `holds` true. It must be true at the start.
  Point moved(Point point, size_t input, int64_t goal, llvm::function_ref<bool(const Point &)> holds) const;
  /// The inputs that have names and differ between the points.
  ChosenValues differences(const Point &point, const Point &from) const;

private:
  bool crossesBound(const Point &inside, const Point &even, const Point &odd) const;

  const LaunchFamily &family_;
  std::vector<bool> isTested_;
  std::vector<std::pair<size_t, size_t>> ties_; ///< The second must be a multiple of the first, or equal to it.
};

/// Whether the host code's tests mention a size that is large enough to make an index overflow.
bool mayAdmitLargeSizes(const LaunchFamily &family);
/// A valid launch at the largest sizes that the host code expressly admits. Sizes with no bound are as small as can be.
std::optional<Launch> largestLaunchOf(const Launch &written, const LaunchFamily &family);

} // namespace cudalint
