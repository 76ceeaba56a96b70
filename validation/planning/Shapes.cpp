#include "validation/planning/Shapes.h"

#include "validation/planning/KernelNeeds.h"

#include <llvm/ADT/Sequence.h>

#include <bit>

namespace cudalint {
namespace {

using namespace llvm;

/// About 16 waves on a GPU of 130 multiprocessors.
constexpr uint64_t kFillingThreads = 1 << 22;
constexpr uint64_t kMostBlocks = 1 << 15;
constexpr uint64_t kBlocksOfIdleKernel = 1024;
constexpr int64_t kMostDynamicShared = 96 << 10;
constexpr std::array<int64_t, 6> kSizes{4096, 1024, 256, 64, 16, 4};
constexpr std::array<int64_t, 3> kLargeSizes{1 << 16, 1 << 20, 1 << 24};
/// Beyond these, a kernel with long loops could run for minutes: for all its sizes at once, and for one.
constexpr int64_t kLargestLoopedSizes = 1024, kLargestLoopedSize = 1 << 16;
constexpr Dim3 kFirstBlock{0, 0, 0};

uint32_t &along(Dim3 &shape, unsigned axis) { return axis == 0 ? shape.x : axis == 1 ? shape.y : shape.z; }

Dim3 blockAt(unsigned axis, uint32_t position) {
  Dim3 index = kFirstBlock;
  along(index, axis) = position;
  return index;
}

Dim3 lastOf(Dim3 grid) { return {grid.x - 1, grid.y - 1, grid.z - 1}; }

uint64_t fillingBlocks(const LaunchPlan &plan) { return std::min(kMostBlocks, kFillingThreads / plan.block.count()); }

/// A buffer with a size must hold what is used of it, unless it may grow.
bool fits(const BlockUse &use, const LaunchPlan &plan, bool mayGrow) {
  const int64_t shared = plan.sharedBytes ? static_cast<int64_t>(plan.sharedBytes) : kMostDynamicShared;
  if (use.faults || use.dynamicShared.end > shared)
    return false;
  return all_of(zip(use.buffers, plan.buffers), [&](const auto &pair) {
    const auto &[used, buffer] = pair;
    const bool isFixed = !buffer.symbol.empty() || (buffer.bytes && !mayGrow);
    return static_cast<uint64_t>(used.end - used.begin) <= (isFixed ? buffer.bytes : kMostInferredBytes);
  });
}

bool worksAbout(const BlockUse &use, const BlockUse &like) { return use.accesses * 4 >= like.accesses * 3; }

class ShapeSearch {
public:
  ShapeSearch(KernelProbe &probe, ArrayRef<unsigned> open) : probe_(probe), open_(open) {}

  std::optional<LaunchPlan> forGrid(LaunchPlan plan) {
    std::optional<LaunchPlan> fallback;
    // The smallest value that keeps every block busy is the one that the grid was made for.
    std::set<int64_t> sizes(kSizes.begin(), kSizes.end());
    for (unsigned axis = 0; axis < 3; ++axis)
      for (const uint64_t perBlock : {1U, plan.block[axis], plan.block.x})
        sizes.insert(static_cast<int64_t>(std::max<uint64_t>(plan.grid[axis] * perBlock, kSizes.back())));
    for (const int64_t size : sizes) {
      setAll(plan, size);
      const BlockUse first = probe_.run(plan, kFirstBlock), last = probe_.run(plan, lastOf(plan.grid));
      if (!fits(first, plan, false) || !fits(last, plan, false) || overflows(probe_.graph().function, plan))
        continue;
      fallback = plan;
      if (size >= static_cast<int64_t>(plan.block.x) && last.accesses && worksAbout(last, first) &&
          none_of(seq(3U),
                  [&](unsigned axis) { return plan.grid[axis] > 1 && collides(plan, axis, plan.grid[axis] - 1); }))
        break;
    }
    return fallback;
  }

  std::optional<LaunchPlan> withGrid(LaunchPlan plan) {
    std::optional<LaunchPlan> best;
    for (const int64_t size : ArrayRef(kSizes).take_front(open_.empty() ? 1 : kSizes.size())) {
      setAll(plan, size);
      const std::optional<LaunchPlan> grown = grow(plan, open_.empty() || size <= kLargestLoopedSizes);
      if (grown && best && grown->grid.count() <= best->grid.count())
        break;
      best = grown ? grown : best;
      if (best && isFull(*best))
        break;
    }
    // One argument is often a count of elements, far larger than the rest.
    for (const unsigned argument : open_)
      for (const int64_t size : kLargeSizes) {
        if (!best || isFull(*best) || plan.arguments[argument].type < Scalar::I32)
          break;
        plan = *best;
        plan.arguments[argument].bits = size;
        if (auto grown = grow(plan, size <= kLargestLoopedSize); grown && grown->grid.count() > best->grid.count())
          best = grown;
      }
    return best;
  }

  /// Whether the block at a position along an axis stores where the first block does, or one next to it.
  bool collides(const LaunchPlan &plan, unsigned axis, uint32_t position) {
    const BlockUse far = probe_.run(plan, blockAt(axis, position));
    return far.collidesWith(probe_.run(plan, kFirstBlock)) || any_of(seq(3U), [&](unsigned other) {
             return other != axis && plan.grid[other] > 1 && far.collidesWith(probe_.run(plan, blockAt(other, 1)));
           });
  }

private:
  void setAll(LaunchPlan &plan, int64_t size) const {
    for (const unsigned argument : open_)
      plan.arguments[argument].bits = size;
  }

  /// Doubles the grid along each axis in turn, for as long as the new blocks have work of their own.
  std::optional<LaunchPlan> grow(LaunchPlan plan, bool mayLoopLong) {
    plan.grid = {};
    if (!open_.empty() && overflows(probe_.graph().function, plan))
      return std::nullopt;
    if (probe_.run(plan, kFirstBlock).accesses == 0) {
      plan.grid.x = kBlocksOfIdleKernel;
      return any_of(probe_.program().sites, [](const Site &site) { return site.isRecorded; }) ? std::nullopt
                                                                                              : std::optional(plan);
    }
    std::array<bool, 3> isOpen{probe_.readsBlockIndex(0), probe_.readsBlockIndex(1), probe_.readsBlockIndex(2)};
    for (unsigned axis = 0; is_contained(isOpen, true) && !isFull(plan); axis = (axis + 1) % 3) {
      if (!isOpen[axis])
        continue;
      LaunchPlan larger = plan;
      along(larger.grid, axis) *= 2;
      const BlockUse last = probe_.run(larger, lastOf(larger.grid));
      isOpen[axis] = fits(last, larger, false) && worksAbout(last, probe_.run(larger, kFirstBlock)) &&
                     !collides(larger, axis, plan.grid[axis]);
      if (isOpen[axis])
        plan = larger;
    }
    const BlockUse first = probe_.run(plan, kFirstBlock);
    return fits(first, plan, false) && (mayLoopLong || !first.hasLongLoop) ? std::optional(plan) : std::nullopt;
  }

  KernelProbe &probe_;
  ArrayRef<unsigned> open_;
};

/// `plan` with its grid multiplied along `axes`: first with the same arguments, then with each integer multiplied too,
/// then with all of them.
std::vector<LaunchPlan> scaledPlans(LaunchPlan plan, ArrayRef<unsigned> axes, uint32_t factor) {
  constexpr size_t kMostTried = 8;
  for (const unsigned axis : axes)
    along(plan.grid, axis) *= factor;
  std::vector<LaunchPlan> plans{plan};
  LaunchPlan all = plan;
  for (const auto &[index, argument] : enumerate(plan.arguments)) {
    const auto value = static_cast<int64_t>(argument.bits);
    if (!isInteger(argument.type) || argument.type < Scalar::I32 || value < 2 || value > INT32_MAX / factor)
      continue;
    all.arguments[index].bits = value * factor;
    if (plans.size() <= kMostTried)
      plans.emplace_back(plan).arguments[index].bits = value * factor;
  }
  if (plans.size() > 2)
    plans.push_back(all);
  return plans;
}

} // namespace

bool isFull(const LaunchPlan &plan) { return plan.grid.count() * 2 > fillingBlocks(plan); }

std::pair<uint64_t, uint64_t> largestArraysOf(const LaunchPlan &plan) {
  std::vector<uint64_t> sizes;
  for (const ArgumentPlan &argument : plan.arguments)
    if (isInteger(argument.type) && argument.bits <= INT32_MAX)
      sizes.push_back(argument.bits);
  sort(sizes, std::greater());
  const uint64_t largest = sizes.empty() ? 1 : sizes[0], second = sizes.size() > 1 ? sizes[1] : largest;
  return {largest * sizeof(float), SaturatingMultiply<uint64_t>(largest * second, sizeof(float))};
}

bool staysInBuffers(KernelProbe &probe, const LaunchPlan &plan, bool hasUnrelatedValues) {
  if (overflows(probe.graph().function, plan))
    return false;
  const BlockUse last = probe.run(plan, lastOf(plan.grid));
  const BlockUse first = probe.run(plan, kFirstBlock);
  // A loop that was cut short may walk a matrix for which no buffer is made large enough.
  if (first.hasLongLoop &&
      count_if(plan.arguments, [](const ArgumentPlan &each) { return isInteger(each.type); }) > 2 &&
      largestArraysOf(plan).second > kMostInferredBytes &&
      any_of(plan.buffers, [](const BufferPlan &each) { return !each.bytes; }))
    return false;
  // The last block may have little to do, but a grid that is mostly idle was not made for these arguments.
  if (!probe.expectsFault() &&
      !worksAbout(probe.run(plan, {(plan.grid.x - 1) / 2, (plan.grid.y - 1) / 2, (plan.grid.z - 1) / 2}), first))
    return false;
  return fits(last, plan, false) && fits(first, plan, false) && first.accesses > 0 &&
         (!hasUnrelatedValues || none_of(seq(3U), [&](unsigned axis) {
           return plan.grid[axis] > 1 && ShapeSearch(probe, {}).collides(plan, axis, plan.grid[axis] - 1);
         }));
}

bool inferShape(KernelProbe &probe, ArrayRef<unsigned> open, bool knowsGrid, LaunchPlan &plan) {
  if (knowsGrid && open.empty())
    return true;
  ShapeSearch search(probe, open);
  const std::optional<LaunchPlan> found = knowsGrid ? search.forGrid(plan) : search.withGrid(plan);
  if (found)
    plan = *found;
  return found.has_value();
}

std::optional<LaunchPlan> enlarge(KernelProbe &probe, const LaunchPlan &plan) {
  constexpr uint32_t kLeastFactor = 4;
  const uint32_t factor = std::bit_floor(fillingBlocks(plan) / plan.grid.count());
  if (factor < kLeastFactor)
    return std::nullopt;
  SmallVector<unsigned, 3> axes;
  copy_if(seq(3U), std::back_inserter(axes), [&](unsigned axis) { return probe.readsBlockIndex(axis); });
  // Blocks that all do the same store the same values, which is harmless unless they read them too.
  if (axes.empty())
    return scaledPlans(plan, {0}, factor)[0];

  const BlockUse original = probe.run(plan, kFirstBlock);
  const auto suits = [&](const LaunchPlan &larger) {
    // The very last block along an axis may be only partly used.
    Dim3 late = lastOf(larger.grid);
    for (const unsigned axis : axes)
      along(late, axis) -= larger.grid[axis] / plan.grid[axis] * (plan.grid[axis] > 1 ? 1 : 0);
    const BlockUse first = probe.run(larger, kFirstBlock), last = probe.run(larger, late);
    return worksAbout(first, original) && worksAbout(original, first) && worksAbout(last, first) &&
           fits(last, larger, true) && none_of(axes, [&](unsigned axis) {
             return larger.grid[axis] > plan.grid[axis] &&
                    ShapeSearch(probe, {}).collides(larger, axis, plan.grid[axis]);
           });
  };
  std::vector<LaunchPlan> candidates;
  for (const unsigned axis : reverse(axes))
    append_range(candidates, scaledPlans(plan, {axis}, factor));
  if (axes.size() > 1)
    append_range(candidates, scaledPlans(plan, ArrayRef(axes).take_front(2), 1U << (std::countr_zero(factor) / 2)));
  const auto found = find_if(candidates, suits);
  return found == candidates.end() ? std::nullopt : std::optional(*found);
}

BlockUse useOfGrid(KernelProbe &probe, const LaunchPlan &plan) {
  BlockUse all = probe.run(plan, kFirstBlock);
  const Dim3 last = lastOf(plan.grid);
  std::set<Dim3> corners{last, blockAt(0, last.x), blockAt(1, last.y), blockAt(2, last.z)};
  corners.erase(kFirstBlock);
  for (const Dim3 corner : corners) {
    const BlockUse use = probe.run(plan, corner);
    all.dynamicShared.end = std::max(all.dynamicShared.end, use.dynamicShared.end);
    for (auto [total, part] : zip(all.buffers, use.buffers)) {
      // A corner with nothing to do says nothing of the blocks before it.
      total.isOpen |= part.isOpen || part.sites.size() < total.sites.size();
      total.begin = std::min(total.begin, part.begin);
      total.end = std::max(total.end, part.end);
      total.sites.insert(part.sites.begin(), part.sites.end());
    }
  }
  return all;
}

} // namespace cudalint
