#include "analysis/models/TraceModels.h"

#include <llvm/ADT/MapVector.h>

namespace cudalint {
namespace {

/// Fewer threads than this storing one value to one element is not worth a word.
constexpr unsigned kManyWriters = 8;

struct Touch {
  const Event *event = nullptr;
  unsigned thread = 0;
};

struct Cell {
  const Interval *interval = nullptr; ///< The rest is stale in any other.
  Touch write, atomic;                ///< The last of each.
  Touch read, otherRead;              ///< The last, and an earlier one by a thread as far from it as there was.
  unsigned equalWriters = 0;
};

bool inSameWarp(unsigned a, unsigned b) { return a / kWarpSize == b / kWarpSize; }

class RaceFinder {
public:
  RaceFinder(const Trace &trace, const FactIndex &index, bool reportsRaces)
      : trace_(trace), index_(index), reportsRaces_(reportsRaces), lastWarpSync_(trace.block.count()) {}

  bool sawOverwrites = false;

  void examine(const Interval &interval) {
    interval_ = &interval;
    writersOf_.clear();
    llvm::SmallDenseSet<ObjectId> written;
    uint64_t signature = 0;
    for (const Event *event : interval.events) {
      if (event->kind == EventKind::Access && trace_.siteOf(*event).kind != AccessKind::Read)
        written.insert(event->object);
      for (const uint64_t part :
           {event->offset.base, uint64_t{event->offset.pattern} << 32 | event->certain,
            uint64_t{event->site} << 32 | event->threads, event->stored.value_or(BlockValue()).base})
        signature = unknownFrom(signature, part);
    }
    if (!examined_.insert(signature).second)
      return;
    for (const Event *event : interval.events)
      if (event->kind == EventKind::WarpSync && !written.empty())
        trace_.threadsOf(*event).forEach([&](unsigned thread) { lastWarpSync_[thread] = event; });
      else if (event->kind == EventKind::Access && written.contains(event->object) && event->isExact() &&
               !trace_.siteOf(*event).isAsync)
        visit(*event);
    for (const Event *event : interval.events)
      if (event->kind == EventKind::Access && event->precision == Precision::Unknown &&
          event->context.extent == LoopExtent::Real && trace_.siteOf(*event).kind == AccessKind::Atomic &&
          event->certain)
        visitAnyElement(*event);
    describeRepeatedFills();
  }

private:
  struct Buffer {
    unsigned granule = 0;
    Shadow<Cell> cells;
  };
  struct Repeats {
    llvm::DenseSet<size_t> elements;
    RepeatedFill fill;
    const Event *first = nullptr;
    bool wastesRequests = false;
  };
  enum class Equality : uint8_t { Equal, Different, Unknown };

  void visit(const Event &event) {
    Buffer &buffer = buffers_[event.object];
    buffer.granule = buffer.granule ? buffer.granule : granuleOf(trace_, event.object);
    const AccessKind kind = trace_.siteOf(event).kind;
    forEachGranule(trace_, event, event.certain, buffer.granule, [&](unsigned thread, size_t granule) {
      Cell &cell = buffer.cells[granule];
      if (cell.interval != interval_)
        cell = {.interval = interval_};
      offset_ = static_cast<int64_t>(granule * buffer.granule);
      const Touch touch{&event, thread};
      if (kind != AccessKind::Atomic && isConcurrent(cell.atomic, touch))
        report(cell.atomic, touch);
      kind == AccessKind::Read    ? read(cell, touch)
      : kind == AccessKind::Write ? write(cell, touch)
                                  : update(cell, touch);
    });
  }

  /// An atomic whose index comes from data still races, if whichever element it picks is in use by another warp.
  void visitAnyElement(const Event &update) {
    Buffer &buffer = buffers_[update.object];
    const uint64_t bytes = index_.bufferOf(update.object).bytes;
    const ThreadSet &threads = trace_.values.threadSet(update.certain);
    // A warp that synchronises by itself may own a part of the buffer.
    if (!buffer.granule || !bytes || bytes > kMaxSharedBytes ||
        llvm::any_of(interval_->events, [](const Event *event) { return event->kind == EventKind::WarpSync; }))
      return;
    for (size_t granule = 0; granule < bytes / buffer.granule; ++granule)
      if (buffer.cells[granule].interval != interval_ ||
          !(buffer.cells[granule].write.event || buffer.cells[granule].read.event))
        return;
    const Touch other = buffer.cells[0].write.event ? buffer.cells[0].write : buffer.cells[0].read;
    Touch own{&update, other.thread};
    threads.forEach([&](unsigned thread) { own.thread = inSameWarp(own.thread, other.thread) ? thread : own.thread; });
    offset_ = 0;
    if (!inSameWarp(own.thread, other.thread))
      own.event < other.event ? report(own, other) : report(other, own);
  }

  bool isConcurrent(const Touch &earlier, const Touch &later) const {
    return earlier.event && earlier.thread != later.thread &&
           !(inSameWarp(earlier.thread, later.thread) && lastWarpSync_[earlier.thread] > earlier.event &&
             lastWarpSync_[later.thread] > earlier.event);
  }

  bool hasWrittenToo(const Cell &cell, const Touch &touch) {
    return cell.equalWriters > 1 && writersOf_[{touch.event->object, offset_}].has(touch.thread);
  }

  void read(Cell &cell, const Touch &touch) {
    if (isConcurrent(cell.write, touch) && !hasWrittenToo(cell, touch))
      report(cell.write, touch);
    if (cell.read.event && cell.read.thread != touch.thread &&
        (!cell.otherRead.event || !inSameWarp(cell.read.thread, touch.thread) ||
         inSameWarp(cell.otherRead.thread, touch.thread)))
      cell.otherRead = cell.read;
    cell.read = touch;
  }

  void update(Cell &cell, const Touch &touch) {
    for (const Touch &earlier : {cell.write, cell.read, cell.otherRead})
      if (isConcurrent(earlier, touch))
        report(earlier, touch);
    cell.atomic = touch;
  }

  Equality compare(const Touch &a, const Touch &b) const {
    const std::optional<BlockValue> &left = a.event->stored;
    const std::optional<BlockValue> &right = b.event->stored;
    if (!left || !right)
      return Equality::Unknown;
    if (trace_.values.inThread(*left, a.thread) == trace_.values.inThread(*right, b.thread))
      return Equality::Equal;
    const auto isScalar = [&](const Touch &touch) { return trace_.siteOf(*touch.event).leaves.size() == 1; };
    const bool areComparable =
        a.event->site == b.event->site || (isScalar(a) && isScalar(b) && a.event->width == b.event->width);
    return areComparable && !((left->taint | right->taint) & kInexact) ? Equality::Different : Equality::Unknown;
  }

  void write(Cell &cell, const Touch &touch) {
    bool keepsValue = false;
    if (cell.write.event) {
      const bool overwrites = isConcurrent(cell.write, touch);
      const Equality equality = compare(cell.write, touch);
      sawOverwrites |= overwrites;
      if (overwrites && equality == Equality::Different)
        report(cell.write, touch);
      keepsValue = equality != Equality::Different && (overwrites || cell.equalWriters > 1);
      if (keepsValue)
        addEqualWriter(cell, touch, equality == Equality::Equal);
    }
    if (!keepsValue) {
      cell.equalWriters = 1;
      for (const Touch &reader : {cell.read, cell.otherRead})
        if (isConcurrent(reader, touch))
          report(reader, touch);
    }
    cell.write = touch;
  }

  void addEqualWriter(Cell &cell, const Touch &touch, bool isSurelyEqual) {
    ThreadSet &writers = writersOf_[{touch.event->object, offset_}];
    if (cell.equalWriters == 1) {
      writers = {};
      writers.set(cell.write.thread);
    }
    cell.equalWriters += writers.has(touch.thread) ? 0 : 1;
    writers.set(touch.thread);
    if (!isSurelyEqual || cell.equalWriters < kManyWriters)
      return;
    // Lanes that store their warp's one result cost one request, as a single lane would, whoever zeroed it before.
    const bool isOneWarp =
        2 * std::popcount(writers.warp(touch.thread / kWarpSize)) > static_cast<int>(cell.equalWriters);
    Repeats &repeats = repeats_[index_.indexOf(trace_, *touch.event)];
    repeats.wastesRequests |= !isOneWarp || (repeats.first && repeats.first != touch.event);
    repeats.first = repeats.first ? repeats.first : touch.event;
    const uint64_t declared = index_.bufferOf(touch.event->object).declaration.elementBytes;
    repeats.elements.insert(offset_ / std::max<uint64_t>(touch.event->width, declared <= 16 ? declared : 1));
    repeats.fill.threads = std::max(repeats.fill.threads, cell.equalWriters);
    repeats.fill.guessed |= (touch.event->offset.taint | touch.event->context.guessed) & kGuessed;
  }

  void describeRepeatedFills() {
    for (auto &[access, repeats] : repeats_) {
      repeats.fill.elements = repeats.elements.size();
      std::optional<RepeatedFill> &fill = index_.facts.sharedAccesses[access].repeatedFill;
      if (repeats.wastesRequests && (!fill || fill->elements < repeats.fill.elements))
        fill = repeats.fill;
    }
    repeats_.clear();
  }

  void report(const Touch &first, const Touch &second) {
    const Site &a = trace_.siteOf(*first.event);
    const Site &b = trace_.siteOf(*second.event);
    const Taint guessed = first.event->offset.taint | first.event->context.guessed | second.event->offset.taint |
                          second.event->context.guessed;
    const bool isVolatile = a.isVolatile || b.isVolatile;
    const bool isPolling = isVolatile && (a.kind == AccessKind::Atomic || b.kind == AccessKind::Atomic);
    const bool isWithinWarp = inSameWarp(first.thread, second.thread);
    // Matrix instructions bring their warp together, and their lanes name rows that other lanes receive.
    if (!reportsRaces_ || (guessed & kGuessed) || isPolling || (isWithinWarp && (a.isMatrix || b.isMatrix)) ||
        trace_.objects[first.event->object].escape ||
        !reported_.insert({first.event->site, second.event->site, isWithinWarp}).second)
      return;
    index_.facts.races.push_back(
        {.first = {index_.indexOf(trace_, *first.event), first.thread, first.event->isExact()},
         .second = {index_.indexOf(trace_, *second.event), second.thread, second.event->isExact()},
         .offset = offset_,
         .isWithinWarp = isWithinWarp,
         .isVolatile = isVolatile});
  }

  const Trace &trace_;
  const FactIndex &index_;
  bool reportsRaces_;
  const Interval *interval_ = nullptr;
  int64_t offset_ = 0; ///< Of the granule being visited.
  std::vector<const Event *> lastWarpSync_;
  llvm::DenseSet<uint64_t> examined_; ///< The passes of a loop mostly repeat one interval.
  llvm::DenseMap<ObjectId, Buffer> buffers_;
  llvm::DenseMap<std::pair<ObjectId, int64_t>, ThreadSet> writersOf_;
  llvm::MapVector<unsigned, Repeats> repeats_;
  llvm::DenseSet<std::tuple<SiteId, SiteId, unsigned>> reported_;
};

} // namespace

bool findRaces(const Trace &trace, llvm::ArrayRef<Interval> intervals, const FactIndex &index,
               bool understandsSynchronisation) {
  index.facts.races.clear();
  RaceFinder finder(trace, index, understandsSynchronisation);
  for (const Interval &interval : intervals)
    finder.examine(interval);
  return finder.sawOverwrites;
}

} // namespace cudalint
