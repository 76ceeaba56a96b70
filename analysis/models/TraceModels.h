// The models that read a trace. Each adds one kind of fact to the accesses and buffers that are already listed.
#pragma once

#include "analysis/sim/Trace.h"
#include "core/KernelFacts.h"

namespace cudalint {

/// Shared offsets past this are out of bounds on every GPU, and are not followed.
constexpr int64_t kMaxSharedBytes = 256 * 1024;
constexpr unsigned kSectorBytes = 32;

/// Links a trace's events to the facts that describe them.
struct FactIndex {
  explicit FactIndex(KernelFacts &facts) : facts(facts) {}

  KernelFacts &facts;
  llvm::DenseMap<ObjectId, unsigned> buffers;
  llvm::DenseMap<std::pair<const llvm::Instruction *, uint64_t>, unsigned> accesses;

  /// The key is stable between the programs of one kernel, which number their sites differently.
  static auto keyOf(const Trace &trace, const Event &event) {
    const Site &site = trace.siteOf(event);
    return std::pair{site.instruction, uint64_t{event.object} << 2 | static_cast<uint64_t>(site.kind)};
  }
  unsigned indexOf(const Trace &trace, const Event &event) const { return accesses.lookup(keyOf(trace, event)); }
  SharedAccess &accessOf(const Trace &trace, const Event &event) const {
    return facts.sharedAccesses[indexOf(trace, event)];
  }
  SharedBuffer &bufferOf(ObjectId object) const { return facts.buffers[buffers.lookup(object)]; }
};

/// The shared accesses of one block between two barriers, with the warp synchronisations among them.
struct Interval {
  std::vector<const Event *> events;
  bool startsBlock = false;
  bool isInLastBlock = false;
};
std::vector<Interval> intervalsOf(const Trace &trace);

/// The size of the smallest access to a shared object, in which the models keep track of it.
unsigned granuleOf(const Trace &trace, ObjectId object);

/// Calls `visit(thread, granule)` for each granule that the threads in `threads` touch.
template <typename Visit>
void forEachGranule(const Trace &trace, const Event &event, ThreadSetId threads, unsigned granule, Visit visit) {
  trace.values.threadSet(threads).forEach([&](unsigned thread) {
    const int64_t offset = trace.offsetOf(event, thread);
    if (offset >= 0 && offset + event.width <= kMaxSharedBytes)
      for (unsigned done = 0; done < event.width; done += granule)
        visit(thread, static_cast<size_t>((offset + done) / granule));
  });
}

/// An array that grows to fit the index.
template <typename Cell> class Shadow {
public:
  Cell &operator[](size_t index) {
    if (index >= cells_.size())
      cells_.resize(std::bit_ceil(index + 1));
    return cells_[index];
  }
  const std::vector<Cell> &cells() const { return cells_; }

private:
  std::vector<Cell> cells_;
};

/// Returns the accesses that would conflict if data left all their lanes active.
std::vector<unsigned> findBankConflicts(const Trace &trace, const FactIndex &index);
void findSoloFills(const KernelGraph &graph, const Trace &trace, llvm::ArrayRef<Interval> intervals,
                   const FactIndex &index);
/// The trace must hold every access to the object, each with its exact address.
SingleUse singleUseOf(const Trace &trace, ObjectId object, const SharedDeclaration &declaration);
/// Returns whether threads overwrite one another, which only a trace with values can judge.
bool findRaces(const Trace &trace, llvm::ArrayRef<Interval> intervals, const FactIndex &index,
               bool understandsSynchronisation);

/// How well a block's accesses fit its buffers.
struct BufferFit {
  bool leavesBuffer = false;
  bool readsUnwritten = false;
  bool leavesMostUnwritten = false;
};
/// Marks accesses outside their buffers and reads of unwritten elements, whether or not those reach a result.
BufferFit findStrayAccesses(const Trace &trace, llvm::ArrayRef<Interval> intervals, const FactIndex &index);

GlobalOrdering globalOrderingOf(const Trace &trace);
void recordFootprints(const Trace &trace, const FactIndex &index);

struct SectorUse {
  const Event *event = nullptr;
  unsigned sectors = 0, neededSectors = 0;
  std::optional<int64_t> stride;
};
/// The worst request of each access to global memory.
std::vector<SectorUse> findSectorUse(const Trace &trace);

} // namespace cudalint
