#include "analysis/models/TraceModels.h"

#include <llvm/ADT/SetVector.h>

namespace cudalint {

std::vector<Interval> intervalsOf(const Trace &trace) {
  std::vector<Interval> intervals;
  unsigned blocks = 0;
  for (const Event &event : trace.events)
    if (event.kind == EventKind::BlockStart || event.kind == EventKind::Barrier) {
      const bool startsBlock = event.kind == EventKind::BlockStart;
      blocks += startsBlock ? 1 : 0;
      intervals.push_back({.startsBlock = startsBlock, .isInLastBlock = blocks > 1});
    } else if (event.kind == EventKind::WarpSync || trace.isAccess(event, Space::Shared)) {
      intervals.back().events.push_back(&event);
    }
  return intervals;
}

void recordFootprints(const Trace &trace, const FactIndex &index) {
  llvm::DenseSet<std::tuple<uint64_t, PatternId, ThreadSetId, SiteId>> seen;
  std::vector<llvm::SetVector<int64_t, std::vector<int64_t>>> footprints(index.facts.sharedAccesses.size());
  for (const Event &event : trace.events)
    if (trace.isAccess(event, Space::Shared) && event.isExact() &&
        seen.insert({event.offset.base, event.offset.pattern, event.threads, event.site}).second) {
      const uint64_t element = std::min<uint64_t>(index.bufferOf(event.object).declaration.elementBytes, event.width);
      auto &footprint = footprints[index.indexOf(trace, event)];
      forEachGranule(trace, event, event.threads, element,
                     [&](unsigned, size_t granule) { footprint.insert(granule * element); });
    }
  for (const auto &[access, footprint] : llvm::zip(index.facts.sharedAccesses, footprints))
    access.footprint = footprint.takeVector();
}

unsigned granuleOf(const Trace &trace, ObjectId object) {
  unsigned granule = 16;
  for (const Event &event : trace.events)
    if (event.kind == EventKind::Access && event.object == object)
      granule = std::min<unsigned>(granule, event.width);
  return granule;
}

} // namespace cudalint
