#include "validation/planning/HostShapes.h"

#include "analysis/search/Solver.h"
#include "validation/planning/Shapes.h"

namespace cudalint {
namespace {

using namespace llvm;

constexpr std::array<int64_t, 7> kCommonSizes{4096, 2048, 1024, 512, 256, 64, 16};
/// A fault needs no full GPU, and the tools that watch it are slow.
constexpr std::array<int64_t, 7> kSizesOfFaults{256, 1024, 64, 4096, 16, 512, 2048};
constexpr std::array<int64_t, 4> kLargeSizes{1 << 24, 1 << 20, 1 << 16, 1 << 12};
constexpr uint64_t kMostBlocks = 1 << 20;
constexpr double kLongestMicroseconds = 3000;
/// Over all families of a launch.
constexpr int kMostTries = 28, kCostOfNoSolution = 4;

/// Whether the host code says more of the arguments than that each may be anything.
bool tiesArguments(const LaunchFamily &family) {
  std::set<TermId> seen;
  return !family.conditions.empty() || is_contained(family.inputsOf({family.sharedBytes}), true) ||
         any_of(family.arguments, [&](const ArgumentTerm &argument) {
           const TermId term = family.unconverted(argument.term);
           const TermKind kind = family.terms[term].kind;
           return kind > TermKind::Number || (kind == TermKind::Input && !seen.insert(term).second);
         });
}

/// Whether a size is passed in a type too narrow for it, as 65536 is in a `short`.
bool cutsArgument(const LaunchFamily &family, const Point &point) {
  Evaluation values(family, point);
  return any_of(family.arguments, [&](const ArgumentTerm &argument) {
    const std::optional<int64_t> whole = values.integerOf(family.unconverted(argument.term));
    return whole > UINT8_MAX && family.terms[argument.term].type.bits > 8 &&
           values.integerOf(argument.term).value_or(*whole) != *whole;
  });
}

class FamilySearch {
public:
  FamilySearch(KernelProbe &probe, const Launch &launch, const LaunchFamily &family, ArrayRef<unsigned> open,
               const LaunchPlan &start, int &budget)
      : probe_(probe), launch_(launch), family_(family), open_(open), start_(start), solver_(family), budget_(budget) {}

  std::optional<LaunchPlan> find() {
    for (const int64_t size : probe_.expectsFault() ? kSizesOfFaults : kCommonSizes) {
      Point wish;
      for (const Input &input : family_.inputs) {
        const auto chosen = find_if(launch_.chosen, [&](const auto &each) { return each.first == input.name; });
        wish.emplace_back(chosen != launch_.chosen.end() ? chosen->second
                          : input.choices.empty()        ? size
                                                         : input.choices[0]);
      }
      if (std::optional<LaunchPlan> plan = planAt(wish, size))
        return probe_.expectsFault() ? plan : grow(*plan, wish, size);
    }
    return std::nullopt;
  }

private:
  /// One input is often a count of elements or of rows, far larger than the rest.
  LaunchPlan grow(LaunchPlan best, const Point &wish, int64_t size) {
    const std::vector<bool> setsGrid = family_.inputsOf({family_.grid.begin(), family_.grid.end()});
    for (size_t input = 0; input < wish.size(); ++input)
      for (const int64_t large : kLargeSizes) {
        if (isFull(best) || !setsGrid[input] || !family_.inputs[input].choices.empty() || large <= size)
          break;
        Point larger = wish;
        larger[input] = large;
        if (const auto plan = planAt(larger, size); plan && plan->grid.count() > best.grid.count()) {
          best = *plan;
          break;
        }
      }
    return best;
  }

  /// `size` goes to the arguments that the family says nothing of.
  std::optional<LaunchPlan> planAt(const Point &wish, int64_t size) {
    const std::optional<Point> point = budget_ > 0 ? solver_.nearest(wish, Solver::Demand::Usual) : std::nullopt;
    // The solver takes longest where it fails.
    budget_ -= point ? 1 : kCostOfNoSolution;
    if (!point || cutsArgument(family_, *point))
      return std::nullopt;
    const Launch made = Evaluation(family_, *point).complete({});
    const std::optional<Dim3> grid = launch_.grid ? launch_.grid : made.grid;
    if (!grid || grid->count() > kMostBlocks || made.grid.value_or(*grid) != *grid ||
        made.block.value_or(start_.block) != start_.block)
      return std::nullopt;
    LaunchPlan plan = start_;
    plan.grid = *grid;
    plan.sharedBytes = plan.sharedBytes ? plan.sharedBytes : made.dynamicSharedBytes.value_or(0);
    bool hasUnrelatedValues = false;
    for (auto [index, argument] : enumerate(plan.arguments)) {
      const LaunchArgument *given = made.argumentAt(argument.parameter, argument.offset);
      const std::optional<int64_t> value = given ? given->integer : std::nullopt;
      if (!is_contained(open_, index) && value && isInteger(argument.type) && argument.type != Scalar::I8 &&
          launch_.argumentAt(argument.parameter, argument.offset) && static_cast<int64_t>(argument.bits) != value)
        return std::nullopt;
      hasUnrelatedValues |= is_contained(open_, index) && !value;
      if (is_contained(open_, index) ||
          (value && isInteger(argument.type) && !launch_.argumentAt(argument.parameter, argument.offset)))
        argument.bits = value.value_or(size);
    }
    return staysInBuffers(probe_, plan, hasUnrelatedValues) && probe_.microsecondsOf(plan) <= kLongestMicroseconds
               ? std::optional(plan)
               : std::nullopt;
  }

  KernelProbe &probe_;
  const Launch &launch_;
  const LaunchFamily &family_;
  ArrayRef<unsigned> open_;
  const LaunchPlan &start_;
  Solver solver_;
  int &budget_;
};

} // namespace

bool takeShapeFromHost(KernelProbe &probe, const Launch &launch, ArrayRef<unsigned> open, LaunchPlan &plan) {
  int budget = kMostTries;
  for (const LaunchFamily &family : launch.families)
    if (std::optional<LaunchPlan> found = launch.grid && !tiesArguments(family)
                                              ? std::nullopt
                                              : FamilySearch(probe, launch, family, open, plan, budget).find()) {
      plan = std::move(*found);
      return true;
    }
  return false;
}

} // namespace cudalint
