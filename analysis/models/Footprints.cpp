#include "analysis/models/Footprints.h"

namespace cudalint {

ByAccess<std::vector<int64_t>> footprintsOf(const Trace &trace, const DistinctAccesses &blocks,
                                            const SharedBuffers &buffers) {
  ByAccess<std::vector<int64_t>> footprints;
  ByAccess<Shadow<uint8_t>> touched;
  for (const std::vector<const Event *> &events : blocks)
    for (const Event *event : events) {
      if (!event->isExact())
        continue;
      const uint64_t element =
          std::min<uint64_t>(bufferOf(buffers, event->object).declaration.elementBytes, event->width);
      std::vector<int64_t> &offsets = footprints[accessOf(trace, *event)];
      Shadow<uint8_t> &isTouched = touched[accessOf(trace, *event)];
      forEachGranule(trace, *event, event->threads, element, [&](unsigned, size_t index) {
        if (!std::exchange(isTouched[index * element], 1))
          offsets.push_back(static_cast<int64_t>(index * element));
      });
    }
  return footprints;
}

} // namespace cudalint
