#include "analysis/models/Merging.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>

#include <map>

namespace cudalint {
namespace {

constexpr unsigned kWidestAccess = 16;

bool isIssuedAsWritten(const Site &site) { return site.isVolatile || site.isPtx || site.kind == AccessKind::Atomic; }

/// Equal for the accesses to one object whose distance the compiler knows. Any others may overlap, for all it can tell.
using Base = std::tuple<PatternId, uint32_t, unsigned>;

/// Finds the accesses that the compiler replaces with a register: a load of what the thread has just read or written,
/// and a store that it overwrites before anything could read it.
class RegisterReuse {
public:
  explicit RegisterReuse(const Trace &trace) : trace_(trace) {}

  llvm::DenseSet<const Event *> dropped;

  void forget() { held_.clear(); }

  void add(const Event &event) {
    const Site &site = trace_.siteOf(event);
    const Context &context = event.context;
    Held &held = held_[event.object];
    const uint32_t window = site.isFixedInLoop ? unknownFrom(context.outerPass, context.outerStretch)
                                               : unknownFrom(context.pass, context.stretch);
    const Base base{event.offset.pattern, window, false};
    const bool isRead = site.kind == AccessKind::Read, isExact = event.precision == Precision::Exact;
    if (!isRead && (held.lastStore != base || !isExact)) {
      held.values.clear();
      held.stores.clear();
      held.lastStore = base;
    }
    if (held.lastStore != base || isIssuedAsWritten(site))
      held.stores.clear();
    if (isIssuedAsWritten(site))
      return;
    const Event *&earlier = held.values[{event.offset.base, base}];
    if (isRead && earlier && covers(*earlier, event)) {
      dropped.insert(&event);
      return;
    }
    earlier = &event;
    if (isRead)
      return;
    const Event *&store = held.stores[event.offset.base];
    if (store && covers(event, *store) && store->context.guard == context.guard)
      dropped.insert(store);
    store = &event;
  }

private:
  struct Held {
    Base lastStore;
    llvm::DenseMap<std::pair<uint64_t, Base>, const Event *> values;
    std::map<uint64_t, const Event *> stores; ///< Those with the base `lastStore` that nothing may have read.
  };

  bool covers(const Event &whole, const Event &part) const {
    return whole.width >= part.width && !(trace_.threadsOf(part) - trace_.threadsOf(whole)).any();
  }

  const Trace &trace_;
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

bool isCountable(const Trace &trace, const Event &event) {
  return event.precision != Precision::Unknown && event.context.extent == LoopExtent::Real &&
         !trace.siteOf(event).isUnbanked;
}

std::vector<IssuedAccess> issuedAccessesOf(const Trace &trace) {
  const auto endsWindows = [](const Event &event) {
    return event.kind == EventKind::BlockStart || event.kind == EventKind::Barrier;
  };
  RegisterReuse registers(trace);
  for (const Event &event : trace.events)
    if (endsWindows(event))
      registers.forget();
    else if (trace.isAccess(event, Space::Shared) && event.context.extent == LoopExtent::Real)
      registers.add(event);

  std::vector<IssuedAccess> issued;
  using Windows = llvm::MapVector<std::tuple<Base, uint32_t, ThreadSetId>, Neighbours>;
  llvm::MapVector<std::pair<ObjectId, unsigned>, Windows> open; // Those of loads, and those of stores.
  const auto flush = [&](Windows &windows, std::optional<Base> kept = {}) {
    windows.remove_if([&](Windows::value_type &window) {
      auto &[key, neighbours] = window;
      if (std::get<Base>(key) == kept)
        return false;
      for (unsigned width = kWidestAccess; width > 1 && neighbours.size() > 1; width /= 2)
        mergeAtWidth(trace, neighbours, width, issued);
      for (const auto &[offset, event] : neighbours)
        issued.push_back({event, event->offset, event->width});
      return true;
    });
  };
  const auto flushAll = [&] {
    for (auto &[key, windows] : open)
      flush(windows);
  };

  for (const Event &event : trace.events) {
    if (endsWindows(event))
      flushAll();
    if (!trace.isAccess(event, Space::Shared) || registers.dropped.contains(&event) || !isCountable(trace, event))
      continue;
    const Site &site = trace.siteOf(event);
    const bool isRead = site.kind == AccessKind::Read;
    const Base base{event.offset.pattern, event.context.stretch, site.isFixedInLoop};
    // No load moves past a store that may overlap it, nor a store past such a load.
    flush(open[{event.object, !isRead}], base);
    if (isIssuedAsWritten(site))
      issued.push_back({&event, event.offset, event.width});
    else if (const Event *repeated =
                 std::exchange(open[{event.object, isRead}][{base, event.context.guard, event.threads}]
                                   [trace.offsetOf(event, trace.threadsOf(event).first())],
                               &event))
      issued.push_back({repeated, repeated->offset, repeated->width});
  }
  flushAll();
  return issued;
}

} // namespace cudalint
