#include "analysis/models/UnwrittenReads.h"

namespace cudalint {
namespace {

struct Buffer {
  unsigned granule = 0;
  Shadow<uint8_t> isWritten;
  bool isOpen = false; ///< Any of it may have been written.
};

/// An atomic that both reads and writes. It leaves an undefined element undefined.
bool isUpdate(const Site &site) {
  return site.kind == AccessKind::Atomic && !site.instruction->getType()->isVoidTy() &&
         site.instruction->mayWriteToMemory();
}

} // namespace

UnwrittenFacts findUnwrittenReads(const Trace &trace, const DistinctAccesses &blocks) {
  UnwrittenFacts facts;
  for (const auto &[block, events] : llvm::enumerate(blocks)) {
    llvm::DenseMap<ObjectId, Buffer> buffers;
    for (const Event *event : events) {
      Buffer &buffer = buffers[event->object];
      if (!buffer.granule)
        buffer = {.granule = granuleOf(trace, event->object), .isOpen = trace.objects[event->object].escape != nullptr};
      const bool isKnown = event->isExact() && !event->guesses();
      if (const Site &site = trace.siteOf(*event); site.kind == AccessKind::Read || isUpdate(site)) {
        if (isKnown && !buffer.isOpen)
          forEachGranule(trace, *event, event->certain, buffer.granule, [&](unsigned thread, size_t index) {
            if (!buffer.isWritten[index])
              facts.reads.try_emplace(accessOf(trace, *event),
                                      Fault{event, {thread, static_cast<int64_t>(index * buffer.granule), block > 0}});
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

} // namespace cudalint
