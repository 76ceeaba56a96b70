#include "analysis/models/Footprints.h"

namespace cudalint {

ByAccess<std::vector<int64_t>> footprintsOf(const Trace &trace, const DistinctAccesses &blocks,
                                            const SharedBuffers &buffers) {
  ByAccess<std::vector<int64_t>> footprints;
  ByAccess<std::vector<bool>> touched;
  for (const std::vector<const Event *> &events : blocks)
    for (const Event *event : events) {
      if (!event->isExact())
        continue;
      const uint64_t element =
          std::min<uint64_t>(bufferOf(buffers, event->object).declaration.elementBytes, event->width);
      std::vector<int64_t> &offsets = footprints[accessOf(trace, *event)];
      std::vector<bool> &isTouched = touched[accessOf(trace, *event)];
      forEachGranule(trace, *event, event->threads, element, [&](unsigned, size_t index) {
        const size_t offset = index * element;
        if (offset >= isTouched.size())
          isTouched.resize(std::bit_ceil(offset + 1));
        if (!isTouched[offset])
          offsets.push_back(static_cast<int64_t>(offset));
        isTouched[offset] = true;
      });
    }
  return footprints;
}

} // namespace cudalint
