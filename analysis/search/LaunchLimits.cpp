#include "analysis/search/LaunchLimits.h"

#include "analysis/search/Extremes.h"

namespace cudalint {
namespace {

using namespace llvm;
using Kind = LaunchFault::Kind;

constexpr int64_t kUsualSize = 1024;
/// An operand that is the same at both of these is clamped.
constexpr int64_t kHugeSize = int64_t{1} << 29, kHugerSize = kHugeSize * 2;

/// The compiler drops the buffers that nothing uses.
uint64_t staticBytesOf(const PreparedKernel &kernel) {
  uint64_t bytes = 0;
  for (const auto &[id, object] : enumerate(kernel.graph.objects.all()))
    if (object.space == Space::Shared && any_of(kernel.program(Detail::Addresses).sites, [&](const Site &site) {
          return site.isRecorded && site.targets == ArrayRef<ObjectId>(id);
        }))
      bytes += object.bytes;
  return bytes;
}

class LimitSearch {
public:
  LimitSearch(const PreparedKernel &kernel, const Launch &written, const LaunchFamily &family)
      : kernel_(kernel), written_(written), family_(family), extremes_(family), staticBytes_(staticBytesOf(kernel)) {}

  std::optional<RefusedLaunch> find() const {
    std::vector<TermId> operands{family_.grid[1], family_.grid[2], written_.mayOptIn ? 0 : family_.sharedBytes};
    append_range(operands, family_.block);
    const std::vector<bool> bears = family_.inputsOf(operands);
    const Point none(family_.inputs.size());
    if (std::optional<LaunchFault> fault = faultAt(none)) {
      const std::optional<Point> reached = extremes_.near(kUsualSize);
      fault->isAlways = true;
      return reached && !extremes_.hasOpenBound(*reached) ? std::optional(RefusedLaunch{launchAt(none, none), *fault})
                                                          : std::nullopt;
    }
    const std::optional<Point> least = is_contained(bears, true) ? extremes_.near(1) : std::nullopt;
    const std::optional<Point> usual = least ? extremes_.near(kUsualSize) : std::nullopt;
    if (!usual ||
        any_of(seq(bears.size()), [&](size_t input) { return bears[input] && extremes_.isDoubtful(*least, input); }))
      return std::nullopt;
    if (std::optional<LaunchFault> fault = faultAt(*least); fault && faultAt(*usual)) {
      fault->isAlways = none_of(zip(bears, family_.inputs), [](const auto &each) {
        return std::get<0>(each) && !std::get<1>(each).choices.empty();
      });
      return RefusedLaunch{launchAt(*least, none), *fault};
    }
    // A size with no bound is kept small, but must not be to blame for being so.
    Point small = *least, large = *usual;
    for (const size_t input : seq(bears.size()))
      for (const int64_t value : bears[input] ? valuesOf(small, input) : std::vector<int64_t>()) {
        const Point before = std::exchange(small, extremes_.with(small, input, value));
        large = extremes_.with(large, input, value);
        const auto isRefused = [&](const Point &point) { return extremes_.admits(point) && faultAt(point); };
        if (!isRefused(small) || (extremes_.admits(large) && !faultAt(large))) {
          small = extremes_.admits(small) ? small : before;
          continue;
        }
        if (family_.inputs[input].choices.empty())
          small = extremes_.moved(small, input, before[input].value_or(1), isRefused);
        return RefusedLaunch{launchAt(small, *least), faultAt(small).value_or(LaunchFault())};
      }
    return std::nullopt;
  }

private:
  /// Those that the host code gives a reason to expect: each mode, a test's bound, or a size past a clamp.
  std::vector<int64_t> valuesOf(const Point &point, size_t input) const {
    if (!point[input] || !family_.inputs[input].choices.empty())
      return point[input] ? family_.inputs[input].choices : std::vector<int64_t>();
    // A larger bound only makes sure that the number fits a type.
    if (const std::optional<Point> top = extremes_.raised(point, input); top && (*top)[input] <= INT32_MAX)
      return {(*top)[input].value_or(0)};
    const std::optional<LaunchFault> huge = faultAt(extremes_.with(point, input, kHugeSize)),
                                     huger = faultAt(extremes_.with(point, input, kHugerSize));
    const bool isClamped = huge && huger && huge->value == huger->value && family_.inputs[input].type.bits >= 32;
    return isClamped ? std::vector{kHugeSize} : std::vector<int64_t>();
  }

  Launch launchAt(const Point &point, const Point &from) const {
    Launch launch = Evaluation(family_, point).complete(written_);
    append_range(launch.chosen, extremes_.differences(point, from));
    return launch;
  }

  std::optional<LaunchFault> faultAt(const Point &point) const {
    Evaluation values(family_, point);
    const auto sizeOf = [&](const std::optional<Dim3> &shape, const std::array<TermId, 3> &terms, unsigned axis) {
      return shape ? (*shape)[axis] : std::max<int64_t>(values.integerOf(terms[axis]).value_or(1), 0);
    };
    uint64_t threads = 1;
    for (const unsigned axis : seq(3U))
      threads = SaturatingMultiply<uint64_t>(threads, sizeOf(written_.block, family_.block, axis));
    const auto count = static_cast<int64_t>(std::min<uint64_t>(threads, INT64_MAX));
    const int64_t dynamic = written_.dynamicSharedBytes.value_or(values.integerOf(family_.sharedBytes).value_or(0));
    const bool needsOptIn = dynamic > 0 && !written_.mayOptIn;
    for (const LaunchFault &fault : std::initializer_list<LaunchFault>{
             {Kind::Threads, count, kMaxBlockThreads},
             {Kind::BlockDepth, sizeOf(written_.block, family_.block, 2), kMaxBlockDepth},
             {Kind::Bounds, kernel_.source.maxThreads ? count : 0, kernel_.source.maxThreads},
             {Kind::GridHeight, sizeOf(written_.grid, family_.grid, 1), kMaxGridHeight},
             {Kind::GridDepth, sizeOf(written_.grid, family_.grid, 2), kMaxGridHeight},
             {Kind::SharedBytes, needsOptIn ? dynamic : 0,
              kUsualSharedBytes - static_cast<int64_t>(needsOptIn ? staticBytes_ : 0), staticBytes_}})
      if (fault.value > fault.limit)
        return fault;
    return std::nullopt;
  }

  const PreparedKernel &kernel_;
  const Launch &written_;
  const LaunchFamily &family_;
  const Extremes extremes_;
  const uint64_t staticBytes_;
};

} // namespace

std::vector<RefusedLaunch> findRefusedLaunches(const PreparedKernel &kernel, const Launch &written) {
  std::vector<RefusedLaunch> refused;
  const std::vector<LaunchFamily> constant(written.families.empty() ? 1 : 0);
  for (const LaunchFamily &family : concat<const LaunchFamily>(written.families, constant))
    if (none_of(refused, [&](const RefusedLaunch &each) { return each.launch.place == family.place; }))
      if (std::optional<RefusedLaunch> found = LimitSearch(kernel, written, family).find())
        refused.push_back(std::move(*found));
  return refused;
}

} // namespace cudalint
