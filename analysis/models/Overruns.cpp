#include "analysis/models/Overruns.h"

#include "analysis/models/ThreadAccesses.h"

namespace cudalint {

OverrunFacts findOverruns(const Trace &trace, const KernelSource &source) {
  OverrunFacts facts;
  llvm::DenseSet<SiteId> settled;
  // An index that has wrapped is reported as that.
  for (const Wrap &wrap : trace.wraps)
    settled.insert(trace.events[wrap.event].site);
  for (const Event &event : trace.events) {
    const std::optional<uint64_t> bytes =
        trace.isAccess(event, Space::Global) ? trace.sizeOf(event.object) : std::nullopt;
    if (!bytes || settled.contains(event.site))
      continue;
    addGapOfAddress(trace, event, kAllocations, facts.gaps);
    const int64_t last = static_cast<int64_t>(*bytes) - event.width;
    if (event.precision != Precision::Exact || trace.values.staysWithin(event.offset, 0, last))
      continue;
    ThreadSet outside;
    trace.threadsOf(event).forEach([&](unsigned thread) {
      if (const int64_t offset = trace.offsetOf(event, thread); offset < 0 || offset > last)
        outside.set(thread);
    });
    const ThreadSet shown = outside & sureThreadsOf(trace, event);
    if (shown.any() && !(event.context.guessedLarge & ~kChosenData) && !trace.siteOf(event).mayReadLess) {
      facts.overruns.push_back({threadAccessOf(trace, event, shown.first(), source), *bytes});
      settled.insert(event.site);
    } else if (outside.any()) {
      facts.gaps.add(Cause::MayLeaveBuffer, kAllocations, trace, event);
    }
  }
  return facts;
}

} // namespace cudalint
