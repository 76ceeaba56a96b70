#include "analysis/models/Footprints.h"

#include <llvm/ADT/SetVector.h>

namespace cudalint {

ByAccess<std::vector<int64_t>> footprintsOf(const Trace &trace, const DistinctAccesses &blocks,
                                            const SharedBuffers &buffers) {
  ByAccess<llvm::SetVector<int64_t, std::vector<int64_t>>> touched;
  for (const std::vector<const Event *> &events : blocks)
    for (const Event *event : events) {
      if (!event->isExact())
        continue;
      const uint64_t element =
          std::min<uint64_t>(bufferOf(buffers, event->object).declaration.elementBytes, event->width);
      auto &offsets = touched[accessOf(trace, *event)];
      forEachGranule(trace, *event, event->threads, element,
                     [&](unsigned, size_t index) { offsets.insert(index * element); });
    }
  ByAccess<std::vector<int64_t>> footprints;
  for (auto &[access, offsets] : touched)
    footprints[access] = offsets.takeVector();
  return footprints;
}

} // namespace cudalint
