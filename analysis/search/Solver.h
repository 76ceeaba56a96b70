// Finds values for a family's inputs that the host code lets through, as near as it can to the values wished for.
#pragma once

#include "core/Evaluation.h"

namespace cudalint {

class Solver {
public:
  enum class Demand : uint8_t {
    Conditions, ///< The host code's own tests pass.
    Launch,     ///< The block and the grid are valid too, and no operand overflows.
    Usual,      ///< No argument is negative, and the shared memory needs no opt-in, if that can be had.
  };

  /// The family must outlive it.
  explicit Solver(const LaunchFamily &family);

  /// The input gives way to the others, where a condition ties it to them.
  void letFollow(size_t input) { follows_[input] = true; }

  /// An input with no wish gets no value. A condition that cannot be evaluated does not stand in the way.
  std::optional<Point> nearest(const Point &wish, Demand demand);
  /// The terms computed so far.
  uint64_t effort() const { return effort_; }

private:
  /// 0 if the point meets the demand. Otherwise `culprits`, if given, gets the terms that fail.
  double penaltyOf(const Point &point, Demand demand, std::vector<TermId> *culprits = nullptr);
  std::vector<int64_t> candidatesFor(size_t input, const Point &point, const Point &wish) const;
  std::optional<Point> repair(const Point &wish, Demand demand);

  const LaunchFamily &family_;
  std::vector<bool> follows_;
  std::vector<int64_t> constants_;
  uint64_t effort_ = 0;
};

} // namespace cudalint
