#include "analysis/models/RepeatedFills.h"

#include "analysis/models/Overwrites.h"

namespace cudalint {
namespace {

/// Fewer threads than this storing one value to one element is not worth a word.
constexpr unsigned kManyWriters = 8;

/// What one store repeats in one interval.
struct Repeats {
  llvm::DenseSet<size_t> elements;
  RepeatedFill fill;
  const Event *first = nullptr;
  bool wastesRequests = false;

  void add(const Touch &touch, int64_t offset, const ThreadSet &writers, unsigned count, uint64_t declaredBytes) {
    // Lanes that store their warp's one result cost one request, as a single lane would, whoever zeroed it before.
    const bool isOneWarp = 2 * std::popcount(writers.warp(touch.thread / kWarpSize)) > static_cast<int>(count);
    wastesRequests |= !isOneWarp || (first && first != touch.event);
    first = first ? first : touch.event;
    elements.insert(offset / std::max<uint64_t>(touch.event->width, declaredBytes <= 16 ? declaredBytes : 1));
    fill.elements = elements.size();
    fill.threads = std::max(fill.threads, count);
    fill.guessed |= touch.event->guesses();
  }
};

} // namespace

ByAccess<RepeatedFill> findRepeatedFills(const Trace &trace, const Ordering &ordering, const SharedBuffers &buffers) {
  ThreadOrder order(trace);
  Overwrites overwrites(trace, order);
  IntervalCells<LastWrite> cells(trace);
  ByAccess<RepeatedFill> fills;
  for (const Interval *interval : ordering.distinctIntervals()) {
    order.startInterval(*interval);
    cells.startInterval();
    overwrites.startInterval();
    ByAccess<Repeats> repeats;
    for (const Event *event : interval->events) {
      if (event->joinsThreads()) {
        order.pass(*event);
        continue;
      }
      if (const Site &site = trace.siteOf(*event);
          site.kind != AccessKind::Write || site.isAsync || site.isUnbanked || !event->isExact())
        continue;
      const uint64_t elementBytes = bufferOf(buffers, event->object).declaration.elementBytes;
      cells.forEachTouch(*event, event->certain, [&](LastWrite &last, const Touch &touch, int64_t offset) {
        if (const Overwrite overwrite = overwrites.store(last, touch, offset);
            overwrite.writers && overwrite.isSurelyEqual && last.equalWriters >= kManyWriters)
          repeats[accessOf(trace, *event)].add(touch, offset, *overwrite.writers, last.equalWriters, elementBytes);
      });
    }
    for (const auto &[access, each] : repeats)
      if (each.wastesRequests && fills[access].elements < each.fill.elements)
        fills[access] = each.fill;
  }
  return fills;
}

} // namespace cudalint
