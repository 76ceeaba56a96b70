#include "analysis/search/Solver.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

#include <cmath>

namespace cudalint {
namespace {

constexpr int64_t kLargestValue = int64_t{1} << 20;
constexpr size_t kMostConstants = 24;
/// Of one search for a point.
constexpr uint64_t kMostEffort = 400'000;

struct Score {
  double penalty = 0, distance = 0;
};

/// At least 1, and a little more the further two numbers are apart, so that a step towards a bound counts.
double missBy(double distance) { return 1 + std::log2(1 + std::fabs(distance)) / 128; }

/// How far a condition is from being `wanted`.
double missOf(const LaunchFamily &family, Evaluation &values, TermId id, bool wanted) {
  const Term &term = family.terms[id];
  const TermValue value = values.of(id);
  if (value.state == TermValue::State::Unknown || (value.isKnown() && value.isTrue() == wanted))
    return 0;
  const auto missOfOperand = [&](size_t index, bool holds) {
    return missOf(family, values, term.operands[index], holds);
  };
  switch (value.isKnown() ? term.kind : TermKind::Unknown) {
  case TermKind::Not: return missOfOperand(0, !wanted);
  case TermKind::Convert: return std::max(1.0, missOfOperand(0, wanted));
  case TermKind::Both:
  case TermKind::Either:
    return (term.kind == TermKind::Both) == wanted ? missOfOperand(0, wanted) + missOfOperand(1, wanted)
                                                   : std::min(missOfOperand(0, wanted), missOfOperand(1, wanted));
  case TermKind::Less:
  case TermKind::Equal: return missBy(values.of(term.operands[0]).asReal() - values.of(term.operands[1]).asReal());
  case TermKind::Unknown: return 2;
  default: return 1;
  }
}

/// Sizes are compared by their ratio. Where a multiple of the warp is wished for, one is preferred.
double distanceOf(const Point &point, const Point &wish, const std::vector<bool> &follows) {
  double distance = 0;
  for (const auto &[value, wished, isFollower] : llvm::zip(point, wish, follows)) {
    if (!value || !wished || value == wished)
      continue;
    const double doublings =
        std::log2((0.25 + static_cast<double>(std::abs(*value))) / (0.25 + static_cast<double>(std::abs(*wished))));
    const bool losesRoundness = *wished % kWarpSize == 0 && *value % kWarpSize != 0;
    distance += (doublings * doublings + (losesRoundness ? 2 : 0) + (*value < 0 ? 100 : 0)) * (isFollower ? 0.001 : 1);
  }
  return distance;
}

} // namespace

Solver::Solver(const LaunchFamily &family) : family_(family), follows_(family.inputs.size()) {
  llvm::SmallSetVector<int64_t, kMostConstants> constants;
  const std::vector<bool> isTested = family.termsOf(family.conditions);
  for (const auto &[term, counts] : llvm::zip(family.terms, isTested))
    if (counts && term.kind == TermKind::Number && std::abs(term.integer) <= kLargestValue &&
        constants.size() < kMostConstants)
      constants.insert(term.integer);
  constants_.assign(constants.begin(), constants.end());
}

double Solver::penaltyOf(const Point &point, Demand demand, std::vector<TermId> *culprits) {
  effort_ += family_.terms.size();
  Evaluation values(family_, point);
  double penalty = 0;
  const auto charge = [&](TermId term, double miss) {
    penalty += miss;
    if (culprits && miss > 0)
      culprits->push_back(term);
  };
  const auto keepWithin = [&](TermId term, int64_t least, int64_t most) {
    const TermValue value = values.of(term);
    const int64_t nearest = std::clamp(value.integer, least, most);
    charge(term, value.state == TermValue::State::Undefined    ? 2
                 : value.isKnown() && nearest != value.integer ? missBy(value.asReal() - static_cast<double>(nearest))
                                                               : 0);
  };
  for (const TermId condition : family_.conditions)
    charge(condition, missOf(family_, values, condition, true));
  if (demand == Demand::Conditions)
    return penalty;

  for (size_t axis = 0; axis < family_.block.size(); ++axis) {
    keepWithin(family_.block[axis], 1, axis == 2 ? kMaxBlockDepth : kMaxBlockThreads);
    keepWithin(family_.grid[axis], 1, axis == 0 ? INT32_MAX : kMaxGridHeight);
  }
  if (const std::optional<Dim3> block = values.shapeOf(family_.block); block && block->count() > kMaxBlockThreads)
    for (const TermId size : family_.block)
      charge(size, missBy(static_cast<double>(block->count() - kMaxBlockThreads)) / 3);
  keepWithin(family_.sharedBytes, 0, demand == Demand::Usual ? kUsualSharedBytes : INT32_MAX);
  for (const ArgumentTerm &argument : family_.arguments)
    keepWithin(argument.term, demand == Demand::Usual ? 0 : INT64_MIN, INT64_MAX);
  return penalty;
}

std::vector<int64_t> Solver::candidatesFor(size_t input, const Point &point, const Point &wish) const {
  if (!family_.inputs[input].choices.empty())
    return family_.inputs[input].choices;
  const int64_t wished = wish[input].value_or(1);
  llvm::SmallSetVector<int64_t, 32> values;
  values.insert(wished);
  for (int64_t power = 1; power <= kLargestValue; power *= 2)
    values.insert(power);
  for (const int64_t constant : constants_) {
    values.insert_range(std::array{constant - 1, constant, constant + 1});
    if (constant > 1)
      values.insert(wished / constant * constant);
  }
  for (const std::optional<int64_t> &other : point)
    values.insert(other.value_or(wished));
  return {values.begin(), values.end()};
}

/// Takes the best single step each time: one input to another value, or all the failing sizes down to one value.
std::optional<Point> Solver::repair(const Point &wish, Demand demand) {
  Point point = wish;
  for (const uint64_t start = effort_; effort_ - start < kMostEffort;) {
    std::vector<TermId> culprits;
    const double penalty = penaltyOf(point, demand, &culprits), distance = distanceOf(point, wish, follows_);
    if (penalty == 0)
      return point;
    Score best;
    const std::vector<bool> isCulprit = family_.inputsOf(culprits);
    std::optional<Point> next;
    const auto consider = [&](const Point &step) {
      // A step that meets a condition and stays near the wish comes before one that meets more.
      const Score score{penaltyOf(step, demand), distanceOf(step, wish, follows_)};
      const auto rank = [&](const Score &each) {
        return std::tuple(each.penalty > penalty - 0.9 || each.distance > distance + 0.5, each.penalty, each.distance);
      };
      if (score.penalty < penalty && (!next || rank(score) < rank(best)))
        std::tie(best, next) = std::pair(score, step);
    };
    for (size_t input = 0; input < point.size(); ++input)
      for (const int64_t value :
           isCulprit[input] && point[input] ? candidatesFor(input, point, wish) : std::vector<int64_t>()) {
        Point step = point;
        step[input] = value;
        consider(step);
      }
    for (int64_t limit = kLargestValue; limit >= 1; limit /= 2) {
      Point step = point;
      for (size_t input = 0; input < point.size(); ++input)
        if (isCulprit[input] && point[input] > limit && family_.inputs[input].choices.empty())
          step[input] = limit;
      if (step != point)
        consider(step);
    }
    if (!next)
      break;
    point = std::move(*next);
  }
  return std::nullopt;
}

std::optional<Point> Solver::nearest(const Point &wish, Demand demand) {
  std::optional<Point> point = repair(wish, demand);
  return point || demand != Demand::Usual ? point : repair(wish, Demand::Launch);
}

} // namespace cudalint
