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

std::optional<SectorUse> sectorUseOf(const Trace &trace, const Event &event, const Neighbours &neighbours,
                                     unsigned warp) {
  const ThreadSet &threads = trace.threadsOf(event);
  const unsigned first = warp * kWarpSize + std::countr_zero(threads.warp(warp));
  const int64_t origin =
      event.precision == Precision::Exact ? 0 : trace.offsetOf(event, first) & -int64_t{kSectorBytes};
  llvm::SmallDenseMap<int64_t, uint32_t, 64> usedBytes;
  const auto use = [&](const Event &each) {
    trace.threadsOf(each).forEachInWarp(warp, [&](unsigned thread) {
      const int64_t offset = trace.offsetOf(each, thread) - origin;
      if (&each == &event || usedBytes.contains(offset >> 5))
        usedBytes[offset >> 5] |= ((1U << each.width) - 1) << (offset & (kSectorBytes - 1));
    });
  };
  const auto bytesUsed = [&] {
    unsigned bytes = 0;
    for (const auto &[sector, mask] : usedBytes)
      bytes += std::popcount(mask);
    return bytes;
  };
  use(event);
  if (bytesUsed() < kFewestAddresses * event.width)
    return std::nullopt;
  if (bytesUsed() < usedBytes.size() * kSectorBytes * 3 / 4) {
    const bool walks = isLongWalk(trace, event, neighbours);
    for (const Event *neighbour : neighbours)
      if (!walks || neighbour->site != event.site)
        use(*neighbour);
  }
  SectorUse result{&event, usedBytes.size(), static_cast<unsigned>(llvm::divideCeil(bytesUsed(), kSectorBytes))};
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

  llvm::MapVector<SiteId, std::pair<unsigned, SectorUse>> sites;
  for (const auto &[key, neighbours] : groups)
    for (const Event *event : neighbours) {
      auto &[requests, worst] = sites[event->site];
      if (event->context.isScattered || event->offset.isUniform() || requests++ >= kRequestsPerSite)
        continue;
      for (unsigned warp = 0; warp < std::min(trace.warps(), kWarpsPerRequest); ++warp)
        if (const auto use =
                trace.threadsOf(*event).warp(warp) ? sectorUseOf(trace, *event, neighbours, warp) : std::nullopt;
            use && (!worst.event || use->sectors * worst.neededSectors > worst.sectors * use->neededSectors))
          worst = *use;
    }
  std::vector<SectorUse> uses;
  for (const auto &[site, entry] : sites)
    if (entry.second.event)
      uses.push_back(entry.second);
  return uses;
}

} // namespace cudalint
