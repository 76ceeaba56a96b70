#include "analysis/TraceModels.h"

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

unsigned granuleOf(const Trace &trace, ObjectId object) {
  unsigned granule = 16;
  for (const Event &event : trace.events)
    if (event.kind == EventKind::Access && event.object == object)
      granule = std::min<unsigned>(granule, event.width);
  return granule;
}

} // namespace cudalint
