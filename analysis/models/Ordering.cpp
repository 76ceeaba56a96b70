#include "analysis/models/Ordering.h"

namespace cudalint {
namespace {

using namespace llvm;

/// Of accesses that repeat each other, only the last is listed.
std::vector<const Event *> inFlightAfter(const Trace &trace, const Interval &interval) {
  const uint32_t end = trace.timeOf(interval.span.back()) + 1;
  std::vector<const Event *> accesses;
  DenseSet<std::tuple<SiteId, uint64_t, PatternId, ThreadSetId>> seen;
  for (const std::vector<const Event *> *events : {&interval.events, &interval.inFlight})
    for (const Event *event : reverse(*events)) {
      if (!event->isAsync)
        continue;
      ThreadSet open = trace.threadsOf(*event);
      for (const Ending &ending : trace.endingsOf(*event))
        open = ending.time <= end ? open - trace.values.threadSet(ending.threads) : open;
      if (open.any() && seen.insert({event->site, event->offset.base, event->offset.pattern, event->threads}).second)
        accesses.push_back(event);
    }
  std::ranges::reverse(accesses);
  return accesses;
}

uint64_t signatureOf(const Trace &trace, const Interval &interval, bool hasFlags) {
  const uint32_t start = trace.timeOf(interval.span.front());
  uint64_t signature = hasFlags ? start : interval.inFlight.size();
  const auto add = [&](uint64_t high, uint32_t low) { signature = unknownFrom(unknownFrom(signature, high), low); };
  for (const Event *event : concat<const Event *const>(interval.inFlight, interval.events)) {
    add(event->offset.base, event->offset.pattern);
    add(uint64_t{event->site} << 32 | event->threads, event->certain);
    add(event->stored.value_or(BlockValue()).base, event->given);
    if (trace.schedule.events.empty())
      continue;
    add(uint64_t{event->phase.barrier} << 32 | event->phase.number, std::max(trace.timeOf(*event), start) - start);
    for (const Ending &ending : event->isAsync ? trace.endingsOf(*event) : ArrayRef<Ending>())
      add(uint64_t{ending.threads} << 32 | ending.phase.number,
          std::clamp<size_t>(ending.time, start, start + interval.span.size()) - start);
  }
  return signature;
}

} // namespace

Ordering::Ordering(const Trace &trace, function_ref<bool(const Event &)> keeps) {
  for (const Event &event : trace.inOrder()) {
    const bool isKept = !keeps || keeps(event);
    if (event.kind == EventKind::BlockStart)
      intervals_.push_back({event});
    else if (isKept && event.kind == EventKind::Barrier)
      intervals_.push_back({event, {}, inFlightAfter(trace, intervals_.back())});
    else if (isKept && (event.joinsThreads() || trace.isAccess(event, Space::Shared)))
      intervals_.back().events.push_back(&event);
    intervals_.back().span = {intervals_.back().span.begin(), &event + 1};
  }

  // A flag in global memory is no part of the signature.
  const bool hasFlags = any_of(trace.program.sites, [](const Site &site) { return site.mayWait; });
  DenseSet<uint64_t> seen;
  for (const Interval &interval : intervals_)
    if (seen.insert(signatureOf(trace, interval, hasFlags) >> 1).second)
      distinct_.push_back(&interval);
}

} // namespace cudalint
