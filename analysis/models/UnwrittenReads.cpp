#include "analysis/models/UnwrittenReads.h"

namespace cudalint {
namespace {

struct Buffer {
  unsigned granule = 0;
  Shadow<uint8_t> isWritten;
  bool isOpen = false; ///< Any of it may have been written.
};

/// Whether the access depends on what the element held. An atomic that does may leave it undefined.
bool usesOldValue(const Site &site) {
  const auto *update = llvm::dyn_cast<llvm::AtomicRMWInst>(site.instruction);
  if (update && update->getOperation() == llvm::AtomicRMWInst::Xchg)
    return !update->use_empty();
  return site.kind != AccessKind::Write && !llvm::isa<llvm::StoreInst>(site.instruction);
}

/// The inputs that must be large, and the tests that must pass, for an access to run in a thread.
using Needs = uint64_t;

Needs needsOf(const Trace &trace, const Event &event, unsigned thread) {
  constexpr Taint kData = kInexact;
  const Taint inputs = event.context.bounds() | (trace.values.threadSet(event.certain).has(thread) ? 0 : kData);
  return inputs ? Needs{event.context.openTests} << 32 | inputs : 0;
}

/// The surest store to a granule.
struct Store {
  bool exists = false;
  Needs needs = 0;
  std::optional<uint16_t> thread; ///< Set if it may be skipped while other threads go on.

  /// A read that needs the same is taken to run only when the store has.
  bool covers(Needs readNeeds, unsigned reader) const {
    return exists && (needs & ~readNeeds) == 0 && thread.value_or(reader) == reader;
  }
};

} // namespace

UnwrittenFacts findUnwrittenReads(const Trace &trace, const DistinctAccesses &blocks) {
  UnwrittenFacts facts;
  for (const auto &[block, events] : llvm::enumerate(blocks)) {
    llvm::DenseMap<ObjectId, Buffer> buffers;
    for (const Event *event : events) {
      Buffer &buffer = buffers[event->object];
      if (!buffer.granule)
        buffer = {.granule = granuleOf(trace, event->object), .isOpen = trace.objects[event->object].escape != nullptr};
      const bool isKnown = event->isExact() && !event->guesses() && event->size == Size::Known;
      if (usesOldValue(trace.siteOf(*event))) {
        if (isKnown && !buffer.isOpen)
          forEachGranule(trace, *event, event->certain, buffer.granule, [&](unsigned thread, size_t index) {
            facts.readsUnwritten |= !buffer.isWritten[index];
            if (!buffer.isWritten[index] && !event->context.guessedLarge)
              facts.reads.try_emplace(
                  accessOf(trace, *event),
                  Fault{event, {thread, static_cast<int64_t>(index * buffer.granule), static_cast<WhichBlock>(block)}});
          });
      } else if (event->context.extent != LoopExtent::Repeated) {
        buffer.isOpen |= !isKnown;
        if (!buffer.isOpen)
          forEachGranule(trace, *event, event->threads, buffer.granule,
                         [&](unsigned, size_t index) { buffer.isWritten[index] = 1; });
      }
    }
    for (const auto &[object, buffer] : buffers) {
      const uint64_t written = llvm::count(buffer.isWritten.cells(), 1) * buffer.granule;
      facts.leavesMostUnwritten |= !buffer.isOpen && written * 2 <= trace.objects[object].bytes;
    }
  }
  return facts;
}

ByAccess<const Event *> findDoubtfulReads(const Trace &trace, const DistinctAccesses &blocks) {
  ByAccess<const Event *> reads;
  for (const std::vector<const Event *> &events : blocks) {
    llvm::DenseMap<ObjectId, std::pair<unsigned, Shadow<Store>>> buffers;
    for (const Event *event : events) {
      if (!event->isExact())
        continue;
      auto &[granule, stores] = buffers[event->object];
      granule = granule ? granule : granuleOf(trace, event->object);
      const bool isRead = usesOldValue(trace.siteOf(*event));
      forEachGranule(trace, *event, event->threads, granule, [&, &stores = stores](unsigned thread, size_t index) {
        const Needs needs = needsOf(trace, *event, thread);
        Store &store = stores[index];
        if (isRead && !store.covers(needs, thread))
          reads.try_emplace(accessOf(trace, *event), event);
        else if (!isRead && (!store.exists || store.thread || (store.needs & ~needs)))
          store = {true, needs,
                   needs && event->context.mayLoseThreads ? std::optional<uint16_t>(thread) : std::nullopt};
      });
    }
  }
  return reads;
}

} // namespace cudalint
