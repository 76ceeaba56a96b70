#include "analysis/models/Merging.h"

#include <llvm/ADT/MapVector.h>

#include <map>

namespace cudalint {
namespace {

constexpr unsigned kWidestAccess = 16;

bool isIssuedAsWritten(const Site &site) { return site.isVolatile || site.isPtx || site.kind == AccessKind::Atomic; }

/// Knows which loads the compiler serves from a register, since the thread has just read or written that address.
class RegisterReuse {
public:
  bool serves(const Trace &trace, const Event &event) {
    const Site &site = trace.siteOf(event);
    Held &held = held_[event.object];
    // A store at an unrelated address may change anything.
    const uint32_t window = unknownFrom(event.context.pass, event.context.stretch);
    const std::pair place{event.offset.pattern, window};
    if (site.kind != AccessKind::Read && (held.lastStore != place || event.precision != Precision::Exact)) {
      held.events.clear();
      held.lastStore = place;
    }
    if (isIssuedAsWritten(site))
      return false;
    const Event *&earlier = held.events[{event.offset.base, event.offset.pattern, window}];
    if (site.kind == AccessKind::Read && earlier && earlier->width >= event.width &&
        !(trace.threadsOf(event) - trace.threadsOf(*earlier)).any())
      return true;
    earlier = &event;
    return false;
  }

private:
  struct Held {
    std::pair<PatternId, uint32_t> lastStore;
    llvm::DenseMap<std::tuple<uint64_t, PatternId, uint32_t>, const Event *> events;
  };
  llvm::DenseMap<ObjectId, Held> held_;
};

/// Accesses by the same threads, a constant distance apart, with nothing between them: by the first thread's offset.
using Neighbours = std::map<int64_t, const Event *>;

void mergeAtWidth(const Trace &trace, Neighbours &neighbours, unsigned width, std::vector<IssuedAccess> &issued) {
  for (auto first = neighbours.begin(); first != neighbours.end();) {
    const int64_t start = first->first & -static_cast<int64_t>(width);
    const auto end = neighbours.lower_bound(start + width);
    const bool isPromised = first->first == start && first->second->alignment >= width;
    bool isProven = true;
    unsigned bytes = 0;
    const Event *earliest = first->second;
    for (const auto &[offset, event] : llvm::make_range(first, end)) {
      isProven &= trace.siteOf(*event).provableAlignment >= width;
      bytes += event->width;
      earliest = std::min(earliest, event);
    }
    // A load may take a word that nobody asked for.
    const unsigned spare = trace.siteOf(*earliest).kind == AccessKind::Read && width == kWidestAccess ? kBankBytes : 0;
    if ((isPromised || isProven) && bytes + spare >= width) {
      issued.push_back({earliest, first->second->offset.plus(start - first->first), width});
      first = neighbours.erase(first, end);
    } else {
      first = end;
    }
  }
}

} // namespace

std::vector<IssuedAccess> issuedAccessesOf(const Trace &trace) {
  std::vector<IssuedAccess> issued;
  llvm::MapVector<std::tuple<ObjectId, unsigned, uint32_t, uint32_t, PatternId, ThreadSetId>, Neighbours> windows;
  RegisterReuse registers;
  const auto flush = [&] {
    for (auto &[key, neighbours] : windows) {
      for (unsigned width = kWidestAccess; width > 1 && neighbours.size() > 1; width /= 2)
        mergeAtWidth(trace, neighbours, width, issued);
      for (const auto &[offset, event] : neighbours)
        issued.push_back({event, event->offset, event->width});
    }
    windows.clear();
    registers = {};
  };

  for (const Event &event : trace.events) {
    if (event.kind == EventKind::BlockStart || event.kind == EventKind::Barrier)
      flush();
    if (!trace.isAccess(event, Space::Shared) || registers.serves(trace, event) ||
        event.precision == Precision::Unknown || event.context.extent != LoopExtent::Real)
      continue;
    const Site &site = trace.siteOf(event);
    if (site.isUnbanked)
      continue;
    if (isIssuedAsWritten(site))
      issued.push_back({&event, event.offset, event.width});
    else
      windows[{event.object, static_cast<unsigned>(site.kind), event.context.stretch, event.context.guard,
               event.offset.pattern, event.threads}][trace.offsetOf(event, trace.threadsOf(event).first())] = &event;
  }
  flush();
  return issued;
}

} // namespace cudalint
