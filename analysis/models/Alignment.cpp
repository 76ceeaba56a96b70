#include "analysis/models/Alignment.h"

#include "analysis/models/ThreadAccesses.h"

#include <llvm/IR/GlobalVariable.h>

namespace cudalint {
namespace {

using namespace llvm;

constexpr unsigned kWidestAccess = 16;

/// A vector that is used by its members is moved whole only as far as those lie side by side.
unsigned issuedWidthOf(const Trace &trace, const Event &event) {
  constexpr size_t kReach = 32;
  const Site &site = trace.siteOf(event);
  if (site.isBulk)
    return kWidestAccess;
  if (event.width >= event.alignment || site.isPtx || site.isVolatile || site.kind == AccessKind::Atomic)
    return event.width;
  uint64_t covered = 0;
  for (const Event &other :
       ArrayRef(trace.events).drop_front(event.index - std::min<size_t>(event.index, kReach)).take_front(2 * kReach))
    if (const uint64_t distance = other.offset.base - event.offset.base;
        other.kind == EventKind::Access && other.context.run == event.context.run && other.object == event.object &&
        other.offset.pattern == event.offset.pattern && trace.siteOf(other).kind == site.kind &&
        distance < event.alignment && other.width <= kWidestAccess)
      covered |= maskTrailingOnes<uint64_t>(other.width) << distance;
  return std::min<unsigned>(std::bit_floor<unsigned>(std::countr_one(covered)), event.alignment);
}

/// What the beginning of the object is known to be a multiple of.
uint64_t alignmentOf(const Trace &trace, ObjectId object) {
  const auto *variable = dyn_cast_or_null<GlobalVariable>(trace.objects[object].value);
  const auto isShared = [](const MemoryObject &each) { return each.space == Space::Shared; };
  const bool startsShared =
      isShared(trace.objects[object]) && (variable->isDeclaration() || count_if(trace.objects, isShared) == 1);
  return startsShared || trace.allocations.contains(object) ? kWidestAccess
         : variable                                         ? variable->getAlign().valueOrOne().value()
                                                            : 1;
}

class AlignmentFinder {
public:
  AlignmentFinder(const Trace &trace, const KernelSource &source) : trace_(trace), source_(source) {}

  void examine(const Event &event) {
    if (event.object == kOtherGlobalMemory || !event.isExact() || (event.guesses() & kGuessed) ||
        trace_.siteOf(event).isDescribed || trace_.siteOf(event).mayReadLess || reported_.contains(event.site) ||
        !seen_.insert({event.site, event.offset.pattern, event.given, event.offset.base % kWidestAccess, event.object})
             .second)
      return;
    const unsigned width = issuedWidthOf(trace_, event);
    const bool isAnchored = alignmentOf(trace_, event.object) >= width;
    Use &anchor = anchors_[event.object];
    sureThreadsOf(trace_, event).forEach([&](unsigned thread) {
      const Use use{&event, thread, width, static_cast<uint64_t>(trace_.offsetOf(event, thread))};
      if (isAnchored && use.isOff())
        report(use, nullptr);
      else if (!isAnchored && (use.offset - anchor.offset) % std::min(width, anchor.width) != 0)
        report(use.isOff() ? use : anchor, use.isOff() ? &anchor : &use);
      else if (!isAnchored && width > anchor.width)
        anchor = use;
    });
  }

  std::vector<Misalignment> found;

private:
  struct Use {
    const Event *event = nullptr;
    unsigned thread = 0, width = 1;
    uint64_t offset = 0;

    bool isOff() const { return offset % width != 0; }
  };

  ThreadAccess describe(const Use &use) const {
    ThreadAccess access = threadAccessOf(trace_, *use.event, use.thread, source_);
    access.bytes = use.width;
    return access;
  }

  void report(const Use &use, const Use *other) {
    if (reported_.insert(use.event->site).second)
      found.push_back({describe(use), other ? std::optional(describe(*other)) : std::nullopt});
  }

  const Trace &trace_;
  const KernelSource &source_;
  DenseMap<ObjectId, Use> anchors_; ///< The widest access so far, which fixes where the object must start.
  DenseSet<std::tuple<SiteId, PatternId, ThreadSetId, uint64_t, ObjectId>> seen_;
  DenseSet<SiteId> reported_;
};

} // namespace

std::vector<Misalignment> findMisalignments(const Trace &trace, Space space, const KernelSource &source) {
  AlignmentFinder finder(trace, source);
  for (const Event &event : trace.events)
    if (trace.isAccess(event, space))
      finder.examine(event);
  return std::move(finder.found);
}

} // namespace cudalint
