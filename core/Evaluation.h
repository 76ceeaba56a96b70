// Computes the terms of a launch family, and the launch that they make, from values of its inputs.
#pragma once

#include "core/Launch.h"

namespace cudalint {

struct TermValue {
  /// `Undefined` is what C++ leaves so: a division by zero, or a signed number that overflows.
  enum class State : uint8_t { Unknown, Undefined, Integer, Real };

  State state = State::Unknown;
  int64_t integer = 0;
  double real = 0;

  bool isKnown() const { return state >= State::Integer; }
  bool isTrue() const { return isKnown() && (integer != 0 || real != 0); }
  bool isFalse() const { return isKnown() && !isTrue(); }
  double asReal() const { return real + static_cast<double>(integer); }
};

class Evaluation {
public:
  /// Both must outlive it.
  Evaluation(const LaunchFamily &family, const Point &point)
      : family_(family), point_(point), values_(family.terms.size()) {}

  TermValue of(TermId id);
  std::optional<int64_t> integerOf(TermId id);
  /// Empty unless each size is known and positive.
  std::optional<Dim3> shapeOf(const std::array<TermId, 3> &sizes);
  /// `written` with all that the point adds to it.
  Launch complete(Launch written);

private:
  TermValue compute(const Term &term);
  TermValue decide(const Term &term);

  const LaunchFamily &family_;
  const Point &point_;
  std::vector<std::optional<TermValue>> values_;
};

} // namespace cudalint
