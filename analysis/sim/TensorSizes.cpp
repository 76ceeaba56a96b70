#include "analysis/sim/TensorSizes.h"

#include "analysis/program/AddressSpace.h"

#include <llvm/ADT/MapVector.h>

#include <map>

namespace cudalint {
namespace {

using namespace llvm;
using Address = int64_t;

constexpr int64_t kLeastBytes = 16, kMostBytes = 256 * 1024;

struct Copy {
  Event *event = nullptr;
  Address map = 0, shared = 0;
  Address barrier = 0; ///< 0 for a store.
};

struct Extent {
  int64_t bytes = 0;
  Size size = Size::Known;
};

class Sizer {
public:
  Sizer(Trace &trace, std::optional<uint64_t> dynamicBytes) : trace_(trace), dynamicBytes_(dynamicBytes) {
    DenseMap<unsigned, Event *> lastCopies;
    for (Event &event : trace.events)
      if (event.kind == EventKind::Access && trace.siteOf(event).isBulk)
        lastCopies[trace.threadsOf(event).first()] = &event;
      else if (event.kind == EventKind::Sync && event.op >= SyncOp::Init && event.op <= SyncOp::Issued)
        trace.threadsOf(event).forEach(
            [&](unsigned thread) { note(event, thread, std::exchange(lastCopies[thread], nullptr)); });
  }

  void solve() {
    // The barrier with the fewest maps says most.
    auto order = to_vector(make_first_range(counts_));
    stable_sort(order, [&](Address a, Address b) { return counts_[a].size() < counts_[b].size(); });
    for (const Address barrier : order)
      solveLoads(barrier);
    for (const Copy &copy : copies_) {
      if (!copy.barrier && !extents_.contains(copy.map))
        extents_[copy.map] = extentOfStore(copy);
      const auto found = extents_.find(copy.map);
      copy.event->size = found == extents_.end() ? Size::Unknown : found->second.size;
      copy.event->width = found == extents_.end() ? kLeastBytes : found->second.bytes;
    }
  }

private:
  void note(const Event &sync, unsigned thread, Event *copy) {
    const Address barrier = trace_.offsetOf(sync, thread);
    const auto operand = static_cast<int64_t>(trace_.values.inThread(sync.operand(), thread));
    const bool isReal = sync.context.extent == LoopExtent::Real && isKnown(barrier);
    if (sync.op == SyncOp::Init)
      barriers_.push_back(barrier);
    if (sync.op == SyncOp::ExpectBytes && isReal)
      expected_[barrier] += operand;
    if (sync.op != SyncOp::Issued || !copy)
      return;
    if (operand)
      copy->size = Size::Unknown;
    if (!isReal || !copy->isExact())
      return;
    if (!operand) {
      expected_[barrier] -= copy->width;
      return;
    }
    copies_.push_back({copy, operand, addressAt(*copy, thread), barrier});
    if (barrier)
      ++counts_[barrier][operand];
  }

  Address addressAt(const Event &event, unsigned thread) const {
    return static_cast<Address>(addressOf(event.object, Space::Shared)) + trace_.offsetOf(event, thread);
  }

  /// The most that a copy through the map can take without reaching an mbarrier, the end of its buffer, or the start of
  /// another copy for which `isNeighbour` holds.
  int64_t roomOf(Address map, function_ref<bool(const Copy &, const Copy &)> isNeighbour) const {
    int64_t room = kMostBytes;
    DenseSet<std::pair<Address, Address>> seen;
    for (const Copy &copy : copies_) {
      if (copy.map != map || !seen.insert({copy.shared, copy.barrier}).second)
        continue;
      const auto stopAt = [&](Address next) { room = next > copy.shared ? std::min(room, next - copy.shared) : room; };
      const ObjectId object = copy.event->object;
      const uint64_t bytes = trace_.objects[object].bytes;
      stopAt(static_cast<Address>(addressOf(object, Space::Shared) +
                                  (bytes ? bytes : dynamicBytes_.value_or(kMostBytes))));
      for_each(barriers_, stopAt);
      for (const Copy &other : copies_)
        if (other.map == map || isNeighbour(copy, other))
          stopAt(other.shared);
    }
    return std::max(room / kLeastBytes, int64_t{1}) * kLeastBytes;
  }

  void solveLoads(Address barrier) {
    struct Open {
      Address map;
      int64_t count, packed, most;
    };
    SmallVector<Open> open;
    int64_t rest = expected_[barrier], packed = 0, most = 0;
    for (const auto &[map, count] : counts_[barrier]) {
      if (extents_.contains(map)) {
        rest -= count * extents_[map].bytes;
        continue;
      }
      // Memory may be used again for another tensor, but not within one phase.
      open.push_back({map, count, roomOf(map, [](const Copy &, const Copy &other) { return other.barrier != 0; }),
                      roomOf(map, [](const Copy &own, const Copy &other) { return own.barrier == other.barrier; })});
      packed += count * open.back().packed;
      most += count * open.back().most;
    }
    const auto take = [&](int64_t Open::*bytes, Size size) {
      for (const Open &each : open)
        extents_[each.map] = {each.*bytes, size};
    };
    if (open.empty() || rest == packed)
      return take(&Open::packed, Size::Known);
    // If even these sizes fall short, the barrier expects too much.
    if (rest >= most)
      return take(&Open::most, Size::Known);
    Open &roomiest = *max_element(open, [](const Open &a, const Open &b) { return a.packed < b.packed; });
    if (any_of(open, [&](const Open &each) { return open.size() > 1 && packed - each.count * each.packed == rest; }))
      return take(&Open::packed, Size::Guessed);
    rest -= packed - roomiest.count * roomiest.packed;
    roomiest.packed = rest / roomiest.count;
    if (rest > 0 && rest % (roomiest.count * kLeastBytes) == 0)
      take(&Open::packed, open.size() == 1 ? Size::Known : Size::Guessed);
  }

  /// The box is taken to end where the stores that fill its first bytes do.
  Extent extentOfStore(const Copy &copy) const {
    DenseMap<SiteId, std::pair<bool, Address>> sites; // Whether it writes those bytes, and its furthest end.
    for (const Event &event : trace_.events)
      if (event.kind == EventKind::Access && event.object == copy.event->object && event.isExact() &&
          !trace_.siteOf(event).onlyReads())
        trace_.threadsOf(event).forEach([&](unsigned thread) {
          const Address start = addressAt(event, thread);
          auto &[isFirst, end] = sites[event.site];
          isFirst |= start >= copy.shared && start < copy.shared + kLeastBytes;
          end = std::max(end, start + event.width);
        });
    int64_t written = kLeastBytes;
    for (const auto &[isFirst, end] : make_second_range(sites))
      written =
          isFirst ? std::max(written, (end - copy.shared + kLeastBytes - 1) / kLeastBytes * kLeastBytes) : written;
    const int64_t room = roomOf(copy.map, [](const Copy &, const Copy &) { return false; });
    return {std::min(room, written), written >= room ? Size::AtMost : Size::Guessed};
  }

  Trace &trace_;
  std::optional<uint64_t> dynamicBytes_;
  std::vector<Copy> copies_;
  std::vector<Address> barriers_;
  std::map<Address, int64_t> expected_;                  ///< By barrier, the bytes that tensor copies must bring.
  std::map<Address, std::map<Address, int64_t>> counts_; ///< By barrier, the loads through each map.
  std::map<Address, Extent> extents_;                    ///< By map.
};

} // namespace

void sizeTensorCopies(Trace &trace, std::optional<uint64_t> dynamicBytes) {
  if (any_of(trace.program.sites, [](const Site &site) { return site.isBulk; }))
    Sizer(trace, dynamicBytes).solve();
}

} // namespace cudalint
