#include "analysis/models/SingleUse.h"

#include "analysis/program/AddressSpace.h"

#include <llvm/ADT/SmallSet.h>

namespace cudalint {
namespace {

/// More than this a thread could not keep in registers.
constexpr unsigned kMostHeldBytes = 128;

class UseTracker {
public:
  UseTracker(const Trace &trace, ObjectId object, const SharedDeclaration &declaration, bool hasChosenSizes)
      : trace_(trace), granule_(granuleOf(trace, object)), elementBytes_(declaration.elementBytes),
        hasChosenSizes_(hasChosenSizes), threads_(trace.block.count()) {}

  bool isDecided() const { return !isOwn_ && !isCopy_; }

  void startBlock() {
    cells_ = {};
    threads_.assign(threads_.size(), {});
  }

  void write(const Event &event) {
    fill_ += wasRead_ ? 1 : 0;
    wasRead_ = false;
    elementBytes_ = std::max<uint64_t>(elementBytes_, event.width);
    isCopy_ &= event.source && trace_.values.isKnownIn(*event.source, trace_.threadsOf(event));
    forEachGranule(trace_, event, event.threads, granule_, [&](unsigned thread, size_t granule) {
      Cell &cell = cells_[granule];
      isOwn_ &= !cell.isUnread || cell.writer == thread;
      Thread &writer = threads_[thread];
      writer.heldBytes += cell.isUnread ? 0 : granule_;
      // Registers cannot hold a number of elements that is only known at run time.
      isOwn_ &=
          writer.heldBytes <= (hasChosenSizes_ || (event.offset.taint & kGuessed) ? elementBytes_ : kMostHeldBytes);
      cell = {.writer = thread, .isWritten = true, .isUnread = true};
      if (isCopy_ && event.source) {
        cell.source =
            trace_.values.inThread(*event.source, thread) + granule * granule_ - trace_.offsetOf(event, thread);
        sources_.insert(objectNear(cell.source));
      }
    });
    if (isCopy_)
      fillSectors_ = std::max(fillSectors_, sourceSectorsOf(event));
  }

  void read(const Event &event) {
    wasRead_ = hasReads_ = true;
    forEachGranule(trace_, event, event.threads, granule_, [&](unsigned thread, size_t granule) {
      Cell &cell = cells_[granule];
      Thread &reader = threads_[thread];
      isOwn_ &= cell.isUnread && cell.writer == thread;
      reader.heldBytes -= isOwn_ ? granule_ : 0;
      cell.isUnread = false;

      const size_t element = granule * granule_ / elementBytes_;
      if (reader.fill != fill_)
        reader = {.heldBytes = reader.heldBytes, .fill = fill_, .element = element};
      reader.bytesRead += granule_;
      isCopy_ &= cell.isWritten && reader.element == element && reader.bytesRead <= elementBytes_;
    });
    if (isCopy_)
      directSectors_ = std::max(directSectors_, sourceSectorsOf(event));
  }

  SingleUse verdict() const {
    if (!hasReads_)
      return SingleUse::No;
    if (isOwn_)
      return SingleUse::OwnElement;
    return isCopy_ && directSectors_ <= fillSectors_ && !mayOverwriteSource() ? SingleUse::PlainCopy : SingleUse::No;
  }

private:
  struct Cell {
    unsigned writer = 0;
    bool isWritten = false, isUnread = false;
    ThreadValue source = 0;
  };
  struct Thread {
    uint64_t heldBytes = 0;
    uint64_t fill = ~uint64_t{0};
    size_t element = 0;
    uint64_t bytesRead = 0;
  };

  /// The most sectors that one warp would touch, going to global memory for these elements.
  size_t sourceSectorsOf(const Event &event) {
    std::vector<llvm::SmallSet<ThreadValue, kWarpSize>> warps(trace_.warps());
    forEachGranule(trace_, event, event.threads, granule_, [&](unsigned thread, size_t granule) {
      warps[thread / kWarpSize].insert(cells_[granule].source / kSectorBytes);
    });
    return llvm::max_element(warps, [](const auto &a, const auto &b) { return a.size() < b.size(); })->size();
  }

  bool mayOverwriteSource() const {
    const auto isSource = [&](ObjectId object) { return sources_.contains(object); };
    return llvm::any_of(sources_,
                        [&](ObjectId source) {
                          return source >= trace_.objects.size() || trace_.objects[source].space == Space::Shared ||
                                 trace_.objects[source].space == Space::Local || trace_.objects[source].escape;
                        }) ||
           llvm::any_of(trace_.program.sites,
                        [&](const Site &site) {
                          return site.kind != AccessKind::Read && llvm::any_of(site.targets, isSource);
                        }) ||
           llvm::any_of(trace_.events, [&](const Event &event) {
             return event.kind == EventKind::Access && trace_.siteOf(event).kind != AccessKind::Read &&
                    isSource(event.object);
           });
  }

  const Trace &trace_;
  unsigned granule_;
  uint64_t elementBytes_;
  bool hasChosenSizes_;
  Shadow<Cell> cells_;
  std::vector<Thread> threads_;
  llvm::DenseSet<ObjectId> sources_;
  uint64_t fill_ = 0;
  size_t fillSectors_ = 0, directSectors_ = 0;
  bool isOwn_ = true, isCopy_ = true;
  bool wasRead_ = false, hasReads_ = false;
};

} // namespace

SingleUse singleUseOf(const Trace &trace, ObjectId object, const SharedDeclaration &declaration, bool hasChosenSizes) {
  UseTracker tracker(trace, object, declaration, hasChosenSizes);
  for (const Event &event : trace.events) {
    if (event.kind == EventKind::BlockStart)
      tracker.startBlock();
    if (event.kind != EventKind::Access || event.object != object || event.context.extent != LoopExtent::Real)
      continue;
    const Site &site = trace.siteOf(event);
    if (site.kind == AccessKind::Atomic || site.isVolatile || site.isPtx || tracker.isDecided())
      return SingleUse::No;
    site.kind == AccessKind::Write ? tracker.write(event) : tracker.read(event);
  }
  return tracker.verdict();
}

} // namespace cudalint
