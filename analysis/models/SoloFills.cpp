#include "analysis/models/SoloFills.h"

#include "analysis/ir/Recurrence.h"

namespace cudalint {
namespace {

using Place = std::pair<ObjectId, int64_t>;

/// What one thread does alone to one buffer, through one store, in one interval.
struct SoloStores {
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
bool readsOtherSteps(const Trace &trace, const Interval &interval, const SoloStores &solo) {
  llvm::DenseMap<Place, const Event *> own;
  for (const Event *store : solo.stores)
    own[placeOf(trace, *store)] = store;
  llvm::DenseMap<Place, unsigned> writes;
  const Event *const *nextStore = solo.stores.data();
  for (const Event *event : interval.events) {
    if (event < solo.stores.front() || event > solo.stores.back() || event->kind != EventKind::Access ||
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
  FillFinder(const KernelGraph &graph, const Trace &trace, const SharedBuffers &buffers)
      : graph_(graph), trace_(trace), buffers_(buffers) {
    for (const Event &event : trace.events) {
      if (!trace.isAccess(event, Space::Shared))
        continue;
      if (trace.siteOf(event).kind != AccessKind::Write)
        readers_[event.object] |= trace.threadsOf(event);
      else if (!isSolo(trace, event) && event.context.extent == LoopExtent::Real)
        facts.byManyThreads.insert(accessOf(trace, event));
    }
  }

  SoloFillFacts facts;

  void examine(const Interval &interval) {
    llvm::MapVector<std::tuple<ObjectId, unsigned, SiteId>, SoloStores> solos;
    for (const Event *event : interval.events) {
      if (event->kind != EventKind::Access || trace_.siteOf(*event).kind != AccessKind::Write ||
          trace_.siteOf(*event).isPtx || facts.byManyThreads.contains(accessOf(trace_, *event)) ||
          !isSolo(trace_, *event))
        continue;
      SoloStores &solo = solos[{event->object, trace_.threadsOf(*event).first(), event->site}];
      if (event->context.extent != LoopExtent::Real)
        solo.isOpenEnded |= event->context.extent != LoopExtent::Repeated;
      else if (event->precision != Precision::Unknown)
        solo.stores.push_back(event);
    }

    llvm::DenseMap<std::pair<ObjectId, unsigned>, llvm::DenseSet<int64_t>> elements;
    llvm::DenseMap<ObjectId, ThreadSet> fillers;
    for (const auto &[key, solo] : solos) {
      const auto [object, thread, site] = key;
      const SharedBuffer &buffer = bufferOf(buffers_, object);
      for (const Event *store : solo.stores) {
        const int64_t offset = placeOf(trace_, *store).second;
        if (store->precision != Precision::Exact || !buffer.bytes || offset < static_cast<int64_t>(buffer.bytes))
          elements[{object, thread}].insert(offset /
                                            static_cast<int64_t>(elementBytesOf(trace_, *store, buffer.declaration)));
      }
      if (solo.stores.size() > 1)
        fillers[object].set(thread);
    }
    llvm::DenseSet<ObjectId> described;
    std::vector<AccessId> fills;
    for (const auto &[key, solo] : solos) {
      const auto [object, thread, site] = key;
      // Where no store repeats, the first stands for an array or a struct that is filled statement by statement.
      const bool isFirstOfMany = !fillers.contains(object) && described.insert(object).second;
      if (!solo.stores.empty() && (solo.stores.size() > 1 ? fillers[object].count() == 1 : isFirstOfMany))
        describe(interval, solo, thread, elements[{object, thread}].size());
      if (!solo.stores.empty() && facts.fills.contains(accessOf(trace_, *solo.stores[0])))
        fills.push_back(accessOf(trace_, *solo.stores[0]));
    }
    // The stores of one loop are shared out together, or not at all.
    const auto loopOf = [&](const AccessId &access) {
      return graph_.loops.getLoopFor(std::get<0>(access)->getParent());
    };
    for (const AccessId &fill : fills)
      facts.fills[fill].needsEarlierStep |= loopOf(fill) && llvm::any_of(fills, [&](const AccessId &other) {
                                              return loopOf(other) == loopOf(fill) &&
                                                     std::get<ObjectId>(other) == std::get<ObjectId>(fill) &&
                                                     facts.fills[other].needsEarlierStep;
                                            });
  }

private:
  void describe(const Interval &interval, const SoloStores &solo, unsigned thread, uint64_t elements) {
    const Event &first = *solo.stores.front();
    const Event &last = *solo.stores.back();
    const AccessId access = accessOf(trace_, first);
    const bool moves = placeOf(trace_, first) != placeOf(trace_, last);
    if ((facts.fills.contains(access) && facts.fills[access].elements >= elements) ||
        (solo.stores.size() > 1 && !moves))
      return;
    ThreadSet self;
    self.set(thread);
    const SharedBuffer &buffer = bufferOf(buffers_, first.object);
    const bool isOpenEnded = solo.isOpenEnded || (last.offset.taint & kGuessed) != 0;
    facts.fills[access] = {
        // Nothing but the buffer's size limits a count that comes from data.
        .elements = !solo.isOpenEnded ? elements
                    : buffer.bytes    ? buffer.bytes / elementBytesOf(trace_, first, buffer.declaration)
                                      : kMaxSharedBytes,
        .isOpenEnded = isOpenEnded,
        .needsEarlierStep =
            dependsOnEarlierPass(graph_, *trace_.siteOf(first).instruction) || readsOtherSteps(trace_, interval, solo),
        .isReadByOthers = (readers_.lookup(first.object) - self).any() || trace_.objects[first.object].escape,
        .thread = thread,
        .guessed = last.guesses(),
    };
  }

  const KernelGraph &graph_;
  const Trace &trace_;
  const SharedBuffers &buffers_;
  llvm::DenseMap<ObjectId, ThreadSet> readers_;
};

} // namespace

SoloFillFacts findSoloFills(const KernelGraph &graph, const Trace &trace, const Ordering &ordering,
                            const SharedBuffers &buffers) {
  FillFinder finder(graph, trace, buffers);
  for (const Interval &interval : ordering.intervals())
    finder.examine(interval);
  return std::move(finder.facts);
}

} // namespace cudalint
