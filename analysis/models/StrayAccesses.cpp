#include "analysis/models/TraceModels.h"

namespace cudalint {
namespace {

class StrayFinder {
public:
  StrayFinder(const Trace &trace, const FactIndex &index) : trace_(trace), index_(index) {}

  BufferFit fit;

  void examine(const Interval &interval) {
    if (interval.startsBlock)
      finishBlock();
    for (const Event *event : interval.events)
      if (event->kind == EventKind::Access &&
          seen_.insert({event->offset.base, event->offset.pattern, event->threads, event->site}).second)
        visit(*event, interval.isInLastBlock);
  }

  void finishBlock() {
    for (const auto &[object, buffer] : buffers_) {
      const uint64_t written = llvm::count(buffer.isWritten.cells(), 1) * buffer.granule;
      fit.leavesMostUnwritten |= !buffer.isOpen && written * 2 <= trace_.objects[object].bytes;
    }
    buffers_.clear();
    seen_.clear();
  }

private:
  struct Buffer {
    unsigned granule = 0;
    Shadow<uint8_t> isWritten;
    bool isOpen = false; ///< Any of it may have been written.
  };

  void visit(const Event &event, bool isInLastBlock) {
    Buffer &buffer = buffers_[event.object];
    if (!buffer.granule)
      buffer = {.granule = granuleOf(trace_, event.object), .isOpen = trace_.objects[event.object].escape != nullptr};
    const AccessKind kind = trace_.siteOf(event).kind;
    if (event.isExact())
      checkBounds(event, isInLastBlock);
    const bool isUpdate = kind == AccessKind::Atomic && !trace_.siteOf(event).instruction->getType()->isVoidTy() &&
                          trace_.siteOf(event).instruction->mayWriteToMemory();
    if ((kind == AccessKind::Read || isUpdate) && event.isExact() && !buffer.isOpen)
      checkWritten(event, buffer, isInLastBlock);
    // An update of an undefined element leaves it undefined.
    if (kind == AccessKind::Read || isUpdate || event.context.extent == LoopExtent::Repeated)
      return;
    buffer.isOpen |= !event.isExact() || ((event.offset.taint | event.context.guessed) & kGuessed);
    if (!buffer.isOpen)
      forEachGranule(trace_, event, event.threads, buffer.granule,
                     [&](unsigned, size_t granule) { buffer.isWritten[granule] = 1; });
  }

  void checkBounds(const Event &event, bool isInLastBlock) {
    const SharedBuffer &buffer = index_.bufferOf(event.object);
    const bool isSized = !buffer.declaration.isDynamic || index_.facts.launch.dynamicSharedBytes;
    const int64_t size = isSized ? static_cast<int64_t>(buffer.bytes) : kMaxSharedBytes;
    if (event.offset.taint & kGuessed)
      return;
    trace_.values.threadSet(event.certain).forEach([&](unsigned thread) {
      const int64_t offset = trace_.offsetOf(event, thread);
      if (offset >= 0 && offset + event.width <= size)
        return;
      fit.leavesBuffer = true;
      if (std::optional<Witness> &witness = index_.accessOf(trace_, event).outOfBounds; !witness && !event.taint())
        witness = {thread, offset, isInLastBlock};
    });
  }

  void checkWritten(const Event &event, Buffer &buffer, bool isInLastBlock) {
    if ((event.offset.taint | event.context.guessed) & kGuessed)
      return;
    forEachGranule(trace_, event, event.certain, buffer.granule, [&](unsigned thread, size_t granule) {
      if (buffer.isWritten[granule])
        return;
      fit.readsUnwritten = true;
      SharedAccess &access = index_.accessOf(trace_, event);
      if (!access.undefinedRead && !access.outOfBounds)
        access.undefinedRead = {thread, static_cast<int64_t>(granule * buffer.granule), isInLastBlock};
    });
  }

  const Trace &trace_;
  const FactIndex &index_;
  llvm::DenseMap<ObjectId, Buffer> buffers_;
  llvm::DenseSet<std::tuple<uint64_t, PatternId, ThreadSetId, SiteId>> seen_;
};

} // namespace

BufferFit findStrayAccesses(const Trace &trace, llvm::ArrayRef<Interval> intervals, const FactIndex &index) {
  StrayFinder finder(trace, index);
  for (const Interval &interval : intervals)
    finder.examine(interval);
  finder.finishBlock();
  return finder.fit;
}

} // namespace cudalint
