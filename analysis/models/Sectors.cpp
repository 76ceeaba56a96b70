#include "analysis/models/Sectors.h"

#include <llvm/ADT/Sequence.h>

namespace cudalint {
namespace {

/// A loop that walks over more neighbouring elements than this does not use their sectors "at once".
constexpr unsigned kMostPassesAtOnce = 16;
/// A request for fewer addresses is too small to be worth coalescing.
constexpr size_t kFewestAddresses = 8;
/// Later requests of one access, and later warps, nearly always look like the first ones.
constexpr unsigned kRequestsPerSite = 4;
constexpr unsigned kWarpsPerRequest = 2;

/// The accesses of one kind to one buffer, with no run-time loop between them.
using Neighbours = std::vector<const Event *>;

bool isLongWalk(const Trace &trace, const Event &event, const Neighbours &neighbours) {
  const uint64_t reach = uint64_t{kMostPassesAtOnce} * event.width;
  return !trace.siteOf(event).leaves.empty() && llvm::count_if(neighbours, [&](const Event *other) {
                                                  return other->site == event.site &&
                                                         other->offset.base - event.offset.base + reach <= 2 * reach;
                                                }) > kMostPassesAtOnce;
}

bool walksRow(const Trace &trace, const Event &event, llvm::ArrayRef<const Event *> ofSite) {
  constexpr unsigned kFewestPasses = 3;
  const unsigned thread = trace.threadsOf(event).first();
  llvm::SmallDenseSet<int64_t> near;
  for (const Event *other : ofSite)
    if (const int64_t distance = trace.offsetOf(*other, thread) - trace.offsetOf(event, thread);
        trace.threadsOf(*other).has(thread) && distance > -int64_t{kLineBytes} && distance < kLineBytes)
      near.insert(distance);
  return near.size() >= kFewestPasses;
}

std::optional<SectorUse> sectorUseOf(const Trace &trace, const Event &event, const Neighbours &neighbours,
                                     unsigned warp) {
  const ThreadSet &threads = trace.threadsOf(event);
  const unsigned first = warp * kWarpSize + std::countr_zero(threads.warp(warp));
  const int64_t origin =
      event.precision == Precision::Exact ? 0 : trace.offsetOf(event, first) & -int64_t{kSectorBytes};
  llvm::SmallDenseMap<int64_t, uint32_t, 64> usedBytes;
  const auto use = [&](const Event &each, unsigned by) {
    trace.threadsOf(each).forEachInWarp(by, [&](unsigned thread) {
      const int64_t offset = trace.offsetOf(each, thread) - origin;
      if ((&each == &event && by == warp) || usedBytes.contains(offset >> 5))
        usedBytes[offset >> 5] |= ((1U << each.width) - 1) << (offset & (kSectorBytes - 1));
    });
  };
  const auto bytesUsed = [&] {
    unsigned bytes = 0;
    for (const auto &[sector, mask] : usedBytes)
      bytes += std::popcount(mask);
    return bytes;
  };
  use(event, warp);
  if (bytesUsed() < kFewestAddresses * event.width)
    return std::nullopt;
  const auto isMostlyUsed = [&] { return bytesUsed() >= usedBytes.size() * kSectorBytes * 3 / 4; };
  const bool walks = !isMostlyUsed() && isLongWalk(trace, event, neighbours);
  const auto useNeighbours = [&](unsigned by) {
    if (isMostlyUsed())
      return;
    for (const Event *neighbour : neighbours)
      if (!walks || neighbour->site != event.site || neighbour == &event)
        use(*neighbour, by);
  };
  useNeighbours(warp);
  SectorUse result{&event, usedBytes.size(), static_cast<unsigned>(llvm::divideCeil(bytesUsed(), kSectorBytes))};
  llvm::SmallDenseSet<int64_t, kWarpSize> lines;
  for (const auto &[sector, mask] : usedBytes)
    lines.insert(sector / (kLineBytes / kSectorBytes));
  result.lines = lines.size();
  if (!isMostlyUsed()) {
    for (unsigned other = 0; other < trace.warps(); ++other)
      useNeighbours(other);
    result.isFilledByBlock = isMostlyUsed();
  }
  const auto stepAt = [&](unsigned thread) {
    return trace.offsetOf(event, thread + 1) - trace.offsetOf(event, thread);
  };
  if (first % kWarpSize + kFewestAddresses <= kWarpSize &&
      llvm::all_of(llvm::seq<unsigned>(first, first + kFewestAddresses - 1),
                   [&](unsigned thread) { return threads.has(thread + 1) && stepAt(thread) == stepAt(first); }))
    result.stride = stepAt(first);
  return result;
}

} // namespace

std::vector<SectorUse> findSectorUse(const Trace &trace) {
  llvm::MapVector<std::tuple<ObjectId, unsigned, uint32_t>, Neighbours> groups;
  for (const Event &event : trace.events) {
    if (event.kind == EventKind::BlockStart && &event != trace.events.data())
      break;
    if (trace.isAccess(event, Space::Global) && event.precision != Precision::Unknown &&
        event.context.extent == LoopExtent::Real && trace.siteOf(event).kind != AccessKind::Atomic &&
        !trace.siteOf(event).isMatrix)
      groups[{event.object, static_cast<unsigned>(trace.siteOf(event).kind), event.context.pass}].push_back(&event);
  }

  struct OfSite {
    unsigned requests = 0;
    SectorUse worst;
    std::vector<const Event *> events;
  };
  llvm::MapVector<SiteId, OfSite> sites;
  for (const auto &[key, neighbours] : groups)
    for (const Event *event : neighbours) {
      auto &[requests, worst, events] = sites[event->site];
      events.push_back(event);
      // With the real grid, a loop that steps by its size may never make another pass.
      const bool needsSmallGrid = event->offset.taint & ~events[0]->offset.taint & kGuessedGrid;
      if (event->context.isScattered || event->offset.isUniform() || needsSmallGrid || requests++ >= kRequestsPerSite)
        continue;
      for (unsigned warp = 0; warp < std::min(trace.warps(), kWarpsPerRequest); ++warp)
        if (const auto use =
                trace.threadsOf(*event).warp(warp) ? sectorUseOf(trace, *event, neighbours, warp) : std::nullopt;
            use && (!worst.event || use->sectors * worst.neededSectors > worst.sectors * use->neededSectors))
          worst = *use;
    }
  std::vector<SectorUse> uses;
  for (const auto &[site, each] : sites)
    if (each.worst.event) {
      uses.push_back(each.worst);
      uses.back().walksRow = walksRow(trace, *each.worst.event, each.events);
    }
  return uses;
}

} // namespace cudalint
