#include "analysis/models/GlobalOrdering.h"

namespace cudalint {
namespace {

/// Finds bytes that one thread writes and another uses.
class Ownership {
public:
  void touch(ObjectId object, int64_t offset, unsigned thread, bool writes) {
    Use &use = uses_.try_emplace({object, offset}, Use{thread}).first->second;
    use.isShared |= use.thread != thread;
    use.isWritten |= writes;
    isContended_ |= use.isShared && use.isWritten;
  }
  bool isContended() const { return isContended_; }

private:
  struct Use {
    unsigned thread = 0;
    bool isShared = false, isWritten = false;
  };
  llvm::DenseMap<std::pair<ObjectId, int64_t>, Use> uses_;
  bool isContended_ = false;
};

} // namespace

GlobalOrdering globalOrderingOf(const Trace &trace) {
  constexpr size_t kMostAccesses = 256;
  Ownership apart;
  Ownership inPlace; // As if all the buffers were one.
  size_t accesses = 0;
  for (const Event &event : trace.events) {
    if (event.kind == EventKind::BlockStart && &event != trace.events.data())
      break;
    if (!trace.isAccess(event, Space::Global) || event.context.extent != LoopExtent::Real)
      continue;
    if (event.precision != Precision::Exact || ++accesses > kMostAccesses)
      return GlobalOrdering::Needed;
    const bool writes = trace.siteOf(event).kind != AccessKind::Read;
    trace.threadsOf(event).forEach([&](unsigned thread) {
      for (unsigned done = 0; done < event.width; done += kBankBytes) {
        apart.touch(event.object, trace.offsetOf(event, thread) + done, thread, writes);
        inPlace.touch(0, trace.offsetOf(event, thread) + done, thread, writes);
      }
    });
  }
  const auto escapes = [](const MemoryObject &object) { return object.space == Space::Global && object.escape; };
  if (apart.isContended() || llvm::any_of(trace.objects, escapes))
    return GlobalOrdering::Needed;
  return inPlace.isContended() ? GlobalOrdering::IfBuffersOverlap : GlobalOrdering::None;
}

} // namespace cudalint
