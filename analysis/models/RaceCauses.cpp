#include "analysis/models/RaceCauses.h"

#include "analysis/ir/Places.h"

#include <set>

namespace cudalint {
namespace {

using namespace llvm;

/// A site uses one stage of a pipeline between two synchronisations. Returns the number of such stages that it has, and
/// the rank of the event's by address.
std::pair<size_t, unsigned> stageOf(const Trace &trace, const Event &access) {
  std::set<int64_t> starts;
  int64_t start = 0, own = 0;
  bool isOpen = false;
  for (const Event &event : trace.events) {
    isOpen &= event.kind == EventKind::Access || event.kind == EventKind::WarpSync ||
              (event.kind == EventKind::Sync && event.op == SyncOp::Issued);
    if (event.kind != EventKind::Access || event.site != access.site || !event.isExact())
      continue;
    if (!std::exchange(isOpen, true))
      starts.insert(start = trace.offsetOf(event, trace.threadsOf(event).first()));
    own = event.index == access.index ? start : own;
  }
  return {starts.size(), std::distance(starts.begin(), starts.lower_bound(own))};
}

Unfinished unfinishedOf(const Trace &trace, const RacingPair &pair, const KernelSource &source) {
  constexpr size_t kMostStages = 16;
  const Event &first = *pair.first.event, &second = *pair.second.event;
  const Queue queue = trace.siteOf(first).queue();
  Unfinished work{.kind = queue == Queue::Products     ? AsyncKind::Product
                          : queue == Queue::BulkStores ? AsyncKind::BulkStore
                          : queue == Queue::BulkLoads  ? AsyncKind::BulkLoad
                                                       : AsyncKind::Copy};
  const uint32_t ownWait = ownWaitFor(trace, pair.first);
  work.isWaitedFor = ownWait <= trace.timeOf(second);
  for (const Event &event : make_range(&first, &second)) {
    if (trace.timeOf(event) > ownWait || !trace.threadsOf(event).has(pair.first.thread))
      continue;
    if (event.op == SyncOp::WaitForGroups && static_cast<Queue>(event.offset.base) == queue)
      work.wait = placeOf(*trace.siteOf(event).instruction, source).place;
    // A wait after the thread has given the stage back comes too late.
    if (event.op == SyncOp::Arrive && trace.siteOf(first).onlyReads()) {
      work.isWaitedFor = false;
      break;
    }
  }
  for (const Event *side : {&first, &second})
    if (const auto [stages, stage] = stageOf(trace, *side);
        side->isAsync && !work.stage && stages > 1 && stages <= kMostStages)
      work.stage = stage;
  return work;
}

} // namespace

Race describeRace(const Trace &trace, const RacingPair &pair, const KernelSource &source,
                  function_ref<unsigned(const Event &)> accessOf) {
  const auto sideOf = [&](const Touch &touch) {
    return Race::Side{accessOf(*touch.event), touch.thread, touch.event->isExact()};
  };
  const Event *first = pair.first.event, *second = pair.second.event;
  const std::optional<Unfinished> unfinished =
      first->isAsync ? std::optional(unfinishedOf(trace, pair, source)) : std::nullopt;
  const auto isBeyondSureSize = [&](const Touch &touch) {
    return touch.event->size != Size::Known && pair.offset >= trace.offsetOf(*touch.event, touch.thread) + 16;
  };
  return {
      .first = sideOf(pair.first),
      .second = sideOf(pair.second),
      .offset = pair.offset,
      .isWithinWarp = inSameWarp(pair.first.thread, pair.second.thread) && (!unfinished || unfinished->isWaitedFor),
      .isVolatile = pair.isVolatile,
      .needsData = pair.needsData,
      .needsSize = isBeyondSureSize(pair.first) || isBeyondSureSize(pair.second),
      .isAtOnce = first == second,
      .isInNextPass = first->index < second->index && first->site >= second->site &&
                      first->context.stretch != second->context.stretch,
      .spansWarpSync = std::any_of(
          first, second, [](const Event &event) { return event.kind == EventKind::WarpSync && !event.isWeak; }),
      .spansShuffle = pair.spansShuffle,
      .usesOwnBarriers = any_of(
          trace.inOrder(),
          [](const Event &event) { return event.kind == EventKind::Arrive && event.op != SyncOp::Commit; }),
      .unfinished = unfinished,
  };
}

} // namespace cudalint
