#include "analysis/search/Extremes.h"

#include "analysis/search/Solver.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace cudalint {
namespace {

using namespace llvm;

/// No GPU holds an array of more elements.
constexpr int64_t kLargestSize = int64_t{1} << 40;
/// Two sizes up to this one still have a product that fits an `int`.
constexpr int64_t kSmallBound = int64_t{1} << 15;

std::optional<size_t> inputAt(const LaunchFamily &family, TermId id) {
  const Term &term = family.terms[family.unconverted(id)];
  return term.kind == TermKind::Input ? std::optional<size_t>(term.integer) : std::nullopt;
}

} // namespace

Extremes::Extremes(const LaunchFamily &family) : family_(family), isTested_(family.inputsOf(family.conditions)) {
  for (const auto &[term, isTest] : zip(family.terms, family.termsOf(family.conditions))) {
    const bool relates = isTest && (term.kind == TermKind::Equal || term.kind == TermKind::Rem);
    const std::optional<size_t> a = inputAt(family, term.operands[0]), b = inputAt(family, term.operands[1]);
    if (relates && a && b)
      ties_.emplace_back(*b, *a);
    if (relates && a && b && term.kind == TermKind::Equal)
      ties_.emplace_back(*a, *b);
  }
}

std::optional<Point> Extremes::near(int64_t size) const {
  Point wish;
  for (const Input &input : family_.inputs)
    wish.push_back(input.isLost ? std::nullopt : std::optional(input.choices.empty() ? size : input.choices[0]));
  return Solver(family_).nearest(wish, Solver::Demand::Conditions);
}

bool Extremes::admits(const Point &point) const {
  Evaluation values(family_, point);
  return none_of(family_.conditions, [&](TermId condition) {
    return values.of(condition).isFalse() || values.of(condition).state == TermValue::State::Undefined;
  });
}

bool Extremes::isDoubtful(const Point &point, size_t input) const {
  Evaluation values(family_, point);
  std::vector<TermId> unknown;
  copy_if(family_.conditions, std::back_inserter(unknown), [&](TermId each) { return !values.of(each).isKnown(); });
  return family_.inputsOf(unknown, /*throughLost=*/true)[input];
}

Point Extremes::with(Point point, size_t input, int64_t value) const {
  point[input] = value;
  if (admits(point))
    return point;
  for (bool hasChanged = true; std::exchange(hasChanged, false);)
    for (const auto &[leader, follower] : ties_)
      if (point[leader] == value && point[follower] && point[follower] != value) {
        point[follower] = value;
        hasChanged = true;
      }
  return point;
}

Point Extremes::moved(Point point, size_t input, int64_t goal, function_ref<bool(const Point &)> holds) const {
  for (int64_t step = kLargestSize; step > 0; step /= 2) {
    const int64_t value = point[input].value_or(0);
    if (step > std::abs(goal - value))
      continue;
    if (Point next = with(point, input, goal > value ? value + step : value - step); holds(next))
      point = std::move(next);
  }
  return point;
}

std::optional<Point> Extremes::raised(const Point &point, size_t input) const {
  const Input &described = family_.inputs[input];
  if (!isTested_[input] || !point[input] || !described.choices.empty() || isDoubtful(point, input))
    return std::nullopt;
  const int64_t most = described.type.bits > 32 ? kLargestSize : maxIntN(described.type.bits);
  const auto isAdmitted = [&](const Point &each) { return admits(each); };
  // A test may ask for a power of two, or for a multiple of one.
  Point top = point;
  int64_t power = static_cast<int64_t>(std::bit_floor<uint64_t>(most));
  for (; power > point[input] && !admits(top = with(point, input, power)); power /= 2)
    top = point;
  top = moved(top, input, most, isAdmitted);
  const int64_t value = top[input].value_or(0), beyond = value * 2 + 2 <= most ? value * 2 + 2 : most - 1;
  const bool isBounded = beyond > value && !admits(with(top, input, beyond)) &&
                         crossesBound(top, with(top, input, beyond), with(top, input, beyond + 1));
  return isBounded && !isDoubtful(top, input) ? std::optional(top) : std::nullopt;
}

/// A limit that a type or a remainder sets is not one that the author gave.
bool Extremes::crossesBound(const Point &inside, const Point &even, const Point &odd) const {
  const Point none(inside.size());
  Evaluation fixed(family_, none), before(family_, inside), atEven(family_, even), atOdd(family_, odd);
  for (const auto &[id, term, isTest] : enumerate(family_.terms, family_.termsOf(family_.conditions)))
    if (isTest && term.kind == TermKind::Less &&
        std::max(fixed.of(term.operands[0]).asReal(), fixed.of(term.operands[1]).asReal()) > 1 &&
        atEven.of(id).isKnown() && atEven.of(id).isTrue() != before.of(id).isTrue() &&
        atOdd.of(id).isTrue() == atEven.of(id).isTrue() &&
        any_of(ArrayRef(term.operands).take_front(2),
               [&](TermId side) { return atEven.of(side).asReal() > before.of(side).asReal(); }))
      return true;
  return false;
}

bool Extremes::hasOpenBound(const Point &point) const {
  const Point none(point.size());
  Evaluation fixed(family_, none), values(family_, point);
  return any_of(enumerate(family_.terms, family_.termsOf(family_.conditions)), [&](const auto &each) {
    const auto &[id, term, isTest] = each;
    return isTest && term.kind == TermKind::Less && !values.of(id).isKnown() &&
           std::max(fixed.of(term.operands[0]).asReal(), fixed.of(term.operands[1]).asReal()) >= kWarpSize;
  });
}

ChosenValues Extremes::differences(const Point &point, const Point &from) const {
  ChosenValues chosen;
  for (const auto &[input, value, before] : zip(family_.inputs, point, from))
    if (value && value != before && !input.name.empty())
      chosen.emplace_back(input.name, *value);
  return chosen;
}

bool mayAdmitLargeSizes(const LaunchFamily &family) {
  return any_of(zip(family.terms, family.termsOf(family.conditions)), [](const auto &each) {
    const auto &[term, isTest] = each;
    return isTest && term.kind == TermKind::Number && (term.integer > kSmallBound || term.real > kSmallBound);
  });
}

std::optional<Launch> largestLaunchOf(const Launch &written, const LaunchFamily &family) {
  const Extremes extremes(family);
  const auto isValid = [&](const Point &point) {
    Evaluation values(family, point);
    const Launch launch = values.complete(written);
    return extremes.admits(point) && launch.block && launch.hasValidBlock() && launch.grid &&
           std::max(launch.grid->y, launch.grid->z) <= kMaxGridHeight &&
           none_of(family.arguments, [&](const ArgumentTerm &argument) {
             return values.of(argument.term).state == TermValue::State::Undefined ||
                    values.of(argument.term).integer < 0;
           });
  };
  const std::optional<Point> least = extremes.near(1);
  if (!least)
    return std::nullopt;
  Point point = *least;
  for (const size_t input : seq(point.size()))
    if (const std::optional<Point> top = extremes.raised(point, input))
      point =
          isValid(*top) || !isValid(point) ? *top : extremes.moved(point, input, (*top)[input].value_or(0), isValid);
  if (!isValid(point))
    return std::nullopt;
  Launch launch = Evaluation(family, point).complete(written);
  append_range(launch.chosen, extremes.differences(point, *least));
  return launch;
}

} // namespace cudalint
