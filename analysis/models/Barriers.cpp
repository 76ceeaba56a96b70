#include "analysis/models/Barriers.h"

#include "analysis/ir/Places.h"

namespace cudalint {

std::vector<DivergentBarrier> findDivergentBarriers(const Trace &trace, const KernelSource &source) {
  std::vector<DivergentBarrier> barriers;
  llvm::DenseSet<SiteId> listed;
  unsigned blocks = 0;
  for (const Event &event : trace.events) {
    blocks += event.kind == EventKind::BlockStart ? 1 : 0;
    if (!event.absent || !event.certain || event.context.guessed || event.context.extent != LoopExtent::Real ||
        !listed.insert(event.site).second)
      continue;
    const ThreadSet &arriving = trace.values.threadSet(event.certain);
    const ThreadSet &absent = trace.values.threadSet(event.absent);
    barriers.push_back({placeOf(*trace.siteOf(event).instruction, source), arriving.count(), absent.count(),
                        arriving.first(), absent.first(), blocks > 1});
  }
  return barriers;
}

} // namespace cudalint
