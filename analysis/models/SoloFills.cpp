#include "analysis/ir/Recurrence.h"
#include "analysis/models/TraceModels.h"

#include <llvm/ADT/MapVector.h>

namespace cudalint {
namespace {

using Place = std::pair<ObjectId, int64_t>;

/// What one thread does alone to one buffer, through one store, in one interval.
struct Run {
  std::vector<const Event *> stores;
  bool isOpenEnded = false;
};

bool isSolo(const Trace &trace, const Event &event) { return trace.threadsOf(event).count() == 1; }

Place placeOf(const Trace &trace, const Event &event) {
  return {event.object, trace.offsetOf(event, trace.threadsOf(event).first())};
}

/// Large structs are counted in words, as a loop would share them out.
uint64_t elementBytesOf(const Trace &trace, const Event &store, const SharedDeclaration &declaration) {
  constexpr uint64_t kLargestElement = 16;
  const bool isBulk = trace.siteOf(store).leaves.empty();
  const uint64_t moved = isBulk ? std::min<uint64_t>(store.width, kBankBytes) : store.width;
  if (declaration.elementBytes > kLargestElement)
    return isBulk ? kBankBytes : moved;
  return std::max({moved, declaration.elementBytes, uint64_t{isBulk && declaration.isDynamic ? kBankBytes : 1}});
}

/// Whether the loop reads what another of its steps stores, or keeps a running value in shared memory.
bool readsOtherSteps(const Trace &trace, const Interval &interval, const Run &run) {
  llvm::DenseMap<Place, const Event *> own;
  for (const Event *store : run.stores)
    own[placeOf(trace, *store)] = store;
  llvm::DenseMap<Place, unsigned> writes;
  const Event *const *nextStore = run.stores.data();
  for (const Event *event : interval.events) {
    if (event < run.stores.front() || event > run.stores.back() || event->kind != EventKind::Access ||
        !isSolo(trace, *event))
      continue;
    while (*nextStore < event)
      ++nextStore;
    const Place place = placeOf(trace, *event);
    if (trace.siteOf(*event).kind != AccessKind::Read)
      ++writes[place];
    else if (const Event *store = own.lookup(place); (store && store != *nextStore) || writes.lookup(place) > 1)
      return true;
  }
  return false;
}

class FillFinder {
public:
  FillFinder(const KernelGraph &graph, const Trace &trace, const FactIndex &index)
      : graph_(graph), trace_(trace), index_(index) {
    for (const Event &event : trace.events) {
      if (!trace.isAccess(event, Space::Shared))
        continue;
      if (trace.siteOf(event).kind != AccessKind::Write)
        readers_[event.object] |= trace.threadsOf(event);
      else if (!isSolo(trace, event) && event.context.extent == LoopExtent::Real)
        index.accessOf(trace, event).isByManyThreads = true;
    }
  }

  void examine(const Interval &interval) {
    llvm::MapVector<std::tuple<ObjectId, unsigned, SiteId>, Run> runs;
    for (const Event *event : interval.events) {
      if (event->kind != EventKind::Access || trace_.siteOf(*event).kind != AccessKind::Write ||
          trace_.siteOf(*event).isPtx || index_.accessOf(trace_, *event).isByManyThreads || !isSolo(trace_, *event))
        continue;
      Run &run = runs[{event->object, trace_.threadsOf(*event).first(), event->site}];
      if (event->context.extent != LoopExtent::Real)
        run.isOpenEnded |= event->context.extent != LoopExtent::Repeated;
      else if (event->precision != Precision::Unknown)
        run.stores.push_back(event);
    }

    llvm::DenseMap<std::pair<ObjectId, unsigned>, llvm::DenseSet<int64_t>> elements;
    llvm::DenseMap<ObjectId, ThreadSet> fillers;
    for (const auto &[key, run] : runs) {
      const auto [object, thread, site] = key;
      const SharedBuffer &buffer = index_.bufferOf(object);
      for (const Event *store : run.stores) {
        const int64_t offset = placeOf(trace_, *store).second;
        if (store->precision != Precision::Exact || !buffer.bytes || offset < static_cast<int64_t>(buffer.bytes))
          elements[{object, thread}].insert(offset /
                                            static_cast<int64_t>(elementBytesOf(trace_, *store, buffer.declaration)));
      }
      if (run.stores.size() > 1)
        fillers[object].set(thread);
    }
    llvm::DenseSet<ObjectId> described;
    for (const auto &[key, run] : runs) {
      const auto [object, thread, site] = key;
      // Where no store repeats, the first stands for an array that is filled statement by statement.
      const bool isFirstOfMany =
          !fillers.contains(object) && index_.bufferOf(object).declaration.isArray && described.insert(object).second;
      if (!run.stores.empty() && (run.stores.size() > 1 ? fillers[object].count() == 1 : isFirstOfMany))
        describe(interval, run, thread, elements[{object, thread}].size());
    }
  }

private:
  void describe(const Interval &interval, const Run &run, unsigned thread, uint64_t elements) {
    const Event &first = *run.stores.front();
    const Event &last = *run.stores.back();
    std::optional<SoloFill> &fill = index_.accessOf(trace_, first).soloFill;
    const bool moves = placeOf(trace_, first) != placeOf(trace_, last);
    if ((fill && fill->elements >= elements) || (run.stores.size() > 1 && !moves))
      return;
    ThreadSet self;
    self.set(thread);
    const Taint guessed = (last.offset.taint | last.context.guessed) & kGuessed;
    const SharedBuffer &buffer = index_.bufferOf(first.object);
    const bool isOpenEnded = run.isOpenEnded || (last.offset.taint & kGuessed) != 0;
    fill = {
        // Nothing but the buffer's size limits a count that comes from data.
        .elements = !run.isOpenEnded ? elements
                    : buffer.bytes   ? buffer.bytes / elementBytesOf(trace_, first, buffer.declaration)
                                     : kMaxSharedBytes,
        .isOpenEnded = isOpenEnded,
        .needsEarlierStep =
            dependsOnEarlierPass(graph_, *trace_.siteOf(first).instruction) || readsOtherSteps(trace_, interval, run),
        .isReadByOthers = (readers_.lookup(first.object) - self).any() || trace_.objects[first.object].escape,
        .thread = thread,
        .guessed = guessed,
    };
  }

  const KernelGraph &graph_;
  const Trace &trace_;
  const FactIndex &index_;
  llvm::DenseMap<ObjectId, ThreadSet> readers_;
};

} // namespace

void findSoloFills(const KernelGraph &graph, const Trace &trace, llvm::ArrayRef<Interval> intervals,
                   const FactIndex &index) {
  FillFinder finder(graph, trace, index);
  for (const Interval &interval : intervals)
    finder.examine(interval);
}

} // namespace cudalint
