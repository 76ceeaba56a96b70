#include "analysis/models/Ordering.h"

namespace cudalint {

Ordering::Ordering(const Trace &trace, llvm::function_ref<bool(const Event &)> keeps) {
  for (const Event &event : trace.events) {
    const bool isKept = !keeps || keeps(event);
    if (event.kind == EventKind::BlockStart || (isKept && event.kind == EventKind::Barrier))
      intervals_.emplace_back();
    else if (isKept && (event.kind == EventKind::WarpSync || trace.isAccess(event, Space::Shared)))
      intervals_.back().push_back(&event);
  }

  llvm::DenseSet<uint64_t> seen;
  for (const Interval &interval : intervals_) {
    uint64_t signature = 0;
    for (const Event *event : interval)
      for (const uint64_t part : {event->offset.base, uint64_t{event->offset.pattern} << 32 | event->certain,
                                  uint64_t{event->site} << 32 | event->threads,
                                  event->stored.value_or(BlockValue()).base, uint64_t{event->given}})
        signature = unknownFrom(signature, part);
    if (seen.insert(signature).second)
      distinct_.push_back(&interval);
  }
}

} // namespace cudalint
