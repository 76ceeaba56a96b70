#include "analysis/TraceModels.h"

#include <llvm/ADT/MapVector.h>

namespace cudalint {
namespace {

/// A loop with more passes than this does not use its sectors "at once".
constexpr unsigned kMostPassesAtOnce = 16;
/// A request from fewer lanes is too small to be worth coalescing.
constexpr int kFewestLanes = 8;
/// Later requests of one access nearly always look like the first ones.
constexpr unsigned kRequestsPerSite = 4;

using Neighbours = std::vector<const Event *>;

SectorUse sectorUseOf(const Trace &trace, const Event &event, const Neighbours &neighbours, unsigned warp) {
  const LaneMask &lanes = trace.lanesOf(event);
  const unsigned first = warp * kWarpSize + std::countr_zero(lanes.warp(warp));
  const int64_t origin =
      event.precision == Precision::Exact ? 0 : trace.offsetOf(event, first) & -int64_t{kSectorBytes};
  llvm::SmallDenseMap<int64_t, uint32_t, 64> usedBytes;
  const auto use = [&](const Event &each, unsigned thread, bool mayAddSector) {
    const int64_t offset = trace.offsetOf(each, thread) - origin;
    if (mayAddSector || usedBytes.contains(offset >> 5))
      usedBytes[offset >> 5] |= ((1U << each.width) - 1) << (offset & (kSectorBytes - 1));
  };
  lanes.forEachInWarp(warp, [&](unsigned thread) { use(event, thread, true); });
  for (const Event *neighbour : neighbours)
    if (neighbour->offset.base - event.offset.base + kSectorBytes < uint64_t{2} * kSectorBytes)
      lanes.forEachInWarp(warp, [&](unsigned thread) { use(*neighbour, thread, false); });

  unsigned bytes = 0;
  for (const auto &[sector, mask] : usedBytes)
    bytes += std::popcount(mask);
  SectorUse result{&event, usedBytes.size(), static_cast<unsigned>(llvm::divideCeil(bytes, kSectorBytes))};
  if (first % kWarpSize + 1 < kWarpSize && lanes.has(first + 1))
    result.stride = trace.offsetOf(event, first + 1) - trace.offsetOf(event, first);
  return result;
}

} // namespace

std::vector<SectorUse> findSectorUse(const Trace &trace) {
  llvm::MapVector<std::tuple<ObjectId, unsigned, uint32_t, PatternId>, Neighbours> groups;
  for (const Event &event : trace.events) {
    if (event.kind == EventKind::BlockStart && &event != trace.events.data())
      break;
    if (trace.isAccess(event, Space::Global) && event.precision != Precision::Unknown &&
        event.context.coverage == Coverage::Real && !event.offset.isUniform() &&
        trace.siteOf(event).kind != AccessKind::Atomic)
      groups[{event.object, static_cast<unsigned>(trace.siteOf(event).kind), event.context.pass, event.offset.pattern}]
          .push_back(&event);
  }

  llvm::MapVector<SiteId, std::pair<unsigned, SectorUse>> sites;
  for (const auto &[key, neighbours] : groups) {
    llvm::SmallDenseMap<SiteId, unsigned> passes;
    for (const Event *event : neighbours)
      passes[event->site] += trace.siteOf(*event).leaves.empty() ? 0 : 1;
    for (const Event *event : neighbours) {
      auto &[requests, worst] = sites[event->site];
      if (event->context.isScattered || requests++ >= kRequestsPerSite)
        continue;
      for (unsigned warp = 0; warp < std::min(trace.warps(), 2U); ++warp) {
        if (std::popcount(trace.lanesOf(*event).warp(warp)) < kFewestLanes)
          continue;
        const SectorUse use =
            sectorUseOf(trace, *event, passes[event->site] <= kMostPassesAtOnce ? neighbours : Neighbours(), warp);
        if (!worst.event || use.sectors * worst.neededSectors > worst.sectors * use.neededSectors)
          worst = use;
      }
    }
  }
  std::vector<SectorUse> uses;
  for (const auto &[site, entry] : sites)
    if (entry.second.event)
      uses.push_back(entry.second);
  return uses;
}

} // namespace cudalint
