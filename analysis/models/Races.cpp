#include "analysis/models/Races.h"

#include "analysis/ir/DataIndex.h"
#include "analysis/models/Overwrites.h"
#include "analysis/models/UnknownOrder.h"

namespace cudalint {
namespace {

struct Cell {
  LastWrite write;
  Touch atomic, atomicRead; ///< The last that wrote, and the last that did not.
  Touch read, otherRead;    ///< The last, and an earlier one by a thread as far from it as there was.
  /// Where warps wait for each other in their own ways: one earlier read of each warp that the last does not follow.
  std::vector<Touch> ofOtherWarps;
};

void addGap(TraceGaps &gaps, Cause cause, const Trace &trace, const Event &first, const Event &second) {
  gaps.add(cause, kRaces, *trace.siteOf(first).instruction, first.object, trace.siteOf(second).instruction);
}

/// Whether other inputs or blocks may store other values.
bool storesGuess(const Trace &trace, const Event &store) {
  return store.stored && (store.stored->taint & (trace.hasOtherBlocks() ? kGuessed | kFromBlockIndex : kGuessed));
}

bool isAlike(const Touch &a, const Touch &b) {
  return inSameWarp(a.thread, b.thread) && a.event->isAsync == b.event->isAsync;
}

class RaceFinder {
public:
  /// `threads` selects those of each event that count.
  RaceFinder(const Trace &trace, const SharedBuffers &buffers, ThreadSetId Event::*threads)
      : trace_(trace), buffers_(buffers), threads_(threads), order_(trace), unknown_(trace), overwrites_(trace, order_),
        cells_(trace) {}

  RaceFacts facts;

  void examine(const Interval &interval) {
    llvm::SmallDenseSet<ObjectId> written;
    const auto events = llvm::concat<const Event *const>(interval.inFlight, interval.events);
    keepsEachWarp_ = false;
    for (const Event *event : events) {
      if (event->kind == EventKind::Access && !trace_.siteOf(*event).onlyReads())
        written.insert(event->object);
      keepsEachWarp_ |= event->isAsync || event->kind == EventKind::Wait || event->tileWarps;
    }
    if (written.empty())
      return;
    order_.startInterval(interval);
    unknown_.startInterval(interval);
    cells_.startInterval();
    overwrites_.startInterval();
    bool hasWarpSync = false;
    for (const Event *event : events)
      if (event->joinsThreads()) {
        if (!order_.pass(*event))
          facts.gaps.add(Cause::ReusedBarrier, kRaces, *trace_.siteOf(*event).instruction);
        hasWarpSync = true;
      } else if (written.contains(event->object) && event->isExact()) {
        visit(*event);
      }
    if (llvm::any_of(interval.events, [](const Event *event) { return event->kind == EventKind::Wait; }))
      return;
    llvm::SmallDenseSet<SiteId> visited;
    for (const Event *event : interval.events)
      if (event->kind == EventKind::Access && event->precision != Precision::Exact &&
          event->context.extent == LoopExtent::Real && written.contains(event->object) &&
          event->*(choosesData() ? &Event::given : &Event::certain) && visited.insert(event->site).second &&
          mayPickAnyElement(*event, hasWarpSync))
        visitAnyElement(*event, hasWarpSync);
  }

private:
  bool choosesData() const { return threads_ == &Event::given; }

  bool mayPickAnyElement(const Event &event, bool hasWarpSync) const {
    const Site &site = trace_.siteOf(event);
    // A warp that synchronises by itself may own a part of the buffer.
    return (!hasWarpSync && event.precision == Precision::Unknown && site.kind == AccessKind::Atomic &&
            !site.onlyReads()) ||
           (choosesData() && !site.isAsync && isIndexedByDataAlone(*site.instruction));
  }

  void visit(const Event &event) {
    const AccessKind kind = trace_.siteOf(event).kind;
    cells_.forEachTouch(event, event.*threads_, [&](Cell &cell, const Touch &touch, int64_t offset) {
      if (kind != AccessKind::Atomic)
        compare(cell.atomic, touch, offset);
      kind == AccessKind::Read    ? read(cell, touch, offset)
      : kind == AccessKind::Write ? write(cell, touch, offset)
                                  : update(cell, touch, offset);
    });
  }

  /// An access whose index comes from data still races, if whichever element it picks is in use by another thread.
  void visitAnyElement(const Event &access, bool hasWarpSync) {
    const uint64_t bytes = bufferOf(buffers_, access.object).bytes;
    const bool onlyReads = trace_.siteOf(access).onlyReads();
    const auto isInUse = [&](const Cell &cell) { return cell.write.touch.event || (!onlyReads && cell.read.event); };
    const Cell *first = bytes <= kMaxSharedBytes ? cells_.firstIfAll(access.object, bytes, isInUse) : nullptr;
    if (!first)
      return;
    const Touch other = first->write.touch.event ? first->write.touch : first->read;
    Touch own{&access, other.thread};
    trace_.values.threadSet(choosesData() ? access.given : access.certain).forEach([&](unsigned thread) {
      own.thread = inSameWarp(own.thread, other.thread) && thread != other.thread ? thread : own.thread;
    });
    // Unless data alone picks the element, each thread may keep to its own part.
    if (own.thread != other.thread && (!inSameWarp(own.thread, other.thread) ||
                                       (!hasWarpSync && isIndexedByDataAlone(*trace_.siteOf(access).instruction))))
      own.event < other.event ? report(own, other, 0) : report(other, own, 0);
  }

  bool isSure(const Event &store) const {
    return choosesData() ? !trace_.premises.isOfOneThread(store.context.premises) : store.*threads_ == store.certain;
  }

  void read(Cell &cell, const Touch &touch, int64_t offset) {
    // A thread may read what it has stored itself, but only if it surely has.
    if (const Event *store = cell.write.touch.event;
        order_.isConcurrent(cell.write.touch, touch) &&
        (!isSure(*store) || !overwrites_.hasWrittenToo(cell.write, touch, offset)))
      report(cell.write.touch, touch, offset);
    if (keepsEachWarp_ && cell.read.event && !isAlike(cell.read, touch) && order_.isConcurrent(cell.read, touch)) {
      const auto same = llvm::find_if(cell.ofOtherWarps, [&](const Touch &other) { return isAlike(other, cell.read); });
      (same == cell.ofOtherWarps.end() ? cell.ofOtherWarps.emplace_back() : *same) = cell.read;
    }
    if (cell.read.event && cell.read.thread != touch.thread &&
        (!cell.otherRead.event || !inSameWarp(cell.read.thread, touch.thread) ||
         inSameWarp(cell.otherRead.thread, touch.thread)))
      cell.otherRead = cell.read;
    cell.read = touch;
  }

  void update(Cell &cell, const Touch &touch, int64_t offset) {
    compare(cell.write.touch, touch, offset);
    if (trace_.siteOf(*touch.event).onlyReads()) {
      cell.atomicRead = touch;
      return;
    }
    compare(cell.read, touch, offset);
    compare(cell.otherRead, touch, offset);
    cell.atomic = touch;
  }

  void write(Cell &cell, const Touch &touch, int64_t offset) {
    const Touch earlier = cell.write.touch;
    const Overwrite overwrite = overwrites_.store(cell.write, touch, offset);
    // The lanes of a warp often initialise an mbarrier together.
    facts.hasOverwrites |= overwrite.isConcurrent &&
                           !(trace_.siteOf(*touch.event).isUnbanked && isEqualByItsCode(*earlier.event, *touch.event));
    if (overwrite.isConcurrent &&
        (overwrite.isSurelyDifferent || trace_.siteOf(*earlier.event).isBulk || trace_.siteOf(*touch.event).isBulk))
      report(earlier, touch, offset);
    else if (overwrite.isConcurrent && !(overwrite.isSurelyEqual && !storesGuess(trace_, *touch.event)) &&
             !isEqualByItsCode(*earlier.event, *touch.event))
      addGap(facts.gaps, Cause::UnknownStoredValues, trace_, *earlier.event, *touch.event);
    // If the value stays, a reader sees the same whichever comes first. Two statements seldom agree by chance.
    if (overwrite.writers && (overwrite.isSurelyEqual || earlier.event->site == touch.event->site))
      return;
    for (const Touch &reader : {cell.read, cell.otherRead, cell.atomicRead})
      compare(reader, touch, offset);
    for (const Touch &reader : cell.ofOtherWarps)
      compare(reader, touch, offset);
    cell.ofOtherWarps.clear();
  }

  bool isEqualByItsCode(const Event &a, const Event &b) const {
    const Site &site = trace_.siteOf(a);
    return a.site == b.site && site.storesUniformValue &&
           (&a == &b || llvm::isa<llvm::Constant>(site.instruction->getOperand(0)));
  }

  void compare(const Touch &earlier, const Touch &later, int64_t offset) {
    if (order_.isConcurrent(earlier, later))
      report(earlier, later, offset);
  }

  void doubt(const Event &event) {
    if (std::exchange(lastDoubted_, &event) != &event)
      facts.gaps.addDoubts(event.context.guessedLarge, kRaces, *trace_.siteOf(event).instruction);
  }

  void report(const Touch &first, const Touch &second, int64_t offset) {
    const Site &a = trace_.siteOf(*first.event);
    const Site &b = trace_.siteOf(*second.event);
    const bool isVolatile = a.isVolatile || b.isVolatile;
    const bool isPolling = isVolatile && (a.kind == AccessKind::Atomic || b.kind == AccessKind::Atomic);
    const bool isWithinWarp = inSameWarp(first.thread, second.thread);
    if (reported_.contains({first.event->site, second.event->site, isWithinWarp}))
      return;
    if (choosesData() && !trace_.premises.canBothHold(first.event->context.premises, second.event->context.premises))
      return;
    if (const Event *wait = unknown_.waitAround(first, second); wait || isPolling)
      return facts.gaps.add(Cause::LockOrFlag, kRaces,
                            *(wait           ? trace_.siteOf(*wait)
                              : a.isVolatile ? a
                                             : b)
                                 .instruction,
                            first.event->object);
    for (const Touch &touch : {first, second})
      if (const Event &event = *touch.event; event.context.isCountGuessed && threads_ != &Event::threads &&
                                             touch.thread != trace_.threadsOf(event).first())
        return doubt(event);
    // Matrix instructions bring their warp together, and their lanes name rows that other lanes receive.
    const bool isTogether = isWithinWarp && (a.isMatrix || b.isMatrix) &&
                            (!first.event->isAsync || ownWaitFor(trace_, first) <= trace_.timeOf(*second.event));
    if (!first.event->guesses() && !second.event->guesses() && !isTogether &&
        !trace_.objects[first.event->object].escape &&
        reported_.insert({first.event->site, second.event->site, isWithinWarp}).second)
      facts.races.push_back({first, second, offset, isVolatile, choosesData()});
  }

  const Trace &trace_;
  const SharedBuffers &buffers_;
  ThreadSetId Event::*threads_;
  ThreadOrder order_;
  UnknownOrder unknown_;
  bool keepsEachWarp_ = false;
  const Event *lastDoubted_ = nullptr;
  Overwrites overwrites_;
  IntervalCells<Cell> cells_;
  llvm::DenseSet<std::tuple<SiteId, SiteId, unsigned>> reported_;
};

RaceFacts findIn(const Trace &trace, const Ordering &ordering, const SharedBuffers &buffers,
                 ThreadSetId Event::*threads) {
  RaceFinder finder(trace, buffers, threads);
  for (const Interval *interval : ordering.distinctIntervals())
    finder.examine(*interval);
  return std::move(finder.facts);
}

bool isSync(const Event &event) { return event.kind == EventKind::Barrier || event.joinsThreads(); }

/// Whether the event is one that `findRaces` takes on trust. The last pass of a stopped loop is such an event: its
/// barriers would part the loop's last real accesses from those after the loop.
bool isUnreliable(const Event &event) {
  return event.context.extent != LoopExtent::Real || (event.isWeak && !event.isShuffle) ||
         (isSync(event) && (event.certain != event.threads || event.context.doubts()));
}

bool isAmong(const RacingPair &race, llvm::ArrayRef<RacingPair> others) {
  return llvm::any_of(others, [&](const RacingPair &other) {
    return std::minmax(other.first.event->site, other.second.event->site) ==
           std::minmax(race.first.event->site, race.second.event->site);
  });
}

/// A read whose value goes into a shuffle or a vote is over by then, whatever that orders.
bool feedsShuffle(const Trace &trace, const RacingPair &race) {
  const Site &read = trace.siteOf(*race.first.event);
  llvm::SmallSetVector<const llvm::Value *, 16> reached;
  reached.insert(read.instruction);
  for (size_t next = 0; read.onlyReads() && next < reached.size(); ++next)
    reached.insert_range(reached[next]->users());
  return std::any_of(race.first.event, race.second.event, [&](const Event &event) {
    return event.isShuffle && reached.contains(trace.siteOf(event).instruction);
  });
}

Cause causeOf(const RacingPair &race) {
  const auto between = llvm::make_range(race.first.event, race.second.event);
  const bool hasWeakSync = llvm::any_of(between, [](const Event &event) { return event.isWeak && !event.isShuffle; });
  const bool hasBarrier = llvm::any_of(between, [](const Event &event) { return event.kind == EventKind::Barrier; });
  return inSameWarp(race.first.thread, race.second.thread) && hasWeakSync && !hasBarrier ? Cause::WeakWarpOrder
                                                                                         : Cause::MayRace;
}

} // namespace

RaceFacts findRaces(const Trace &trace, const Ordering &ordering, const SharedBuffers &buffers) {
  return findIn(trace, ordering, buffers, &Event::certain);
}

std::vector<RacingPair> findRacesAcrossShuffles(const Trace &trace, const SharedBuffers &buffers,
                                                llvm::ArrayRef<RacingPair> sure) {
  if (buffers.empty() || llvm::none_of(trace.events, [](const Event &event) { return event.isShuffle; }))
    return {};
  const Ordering ordering(trace, [](const Event &event) { return !event.isShuffle; });
  std::vector<RacingPair> races = findIn(trace, ordering, buffers, &Event::certain).races;
  std::erase_if(races, [&](const RacingPair &race) { return isAmong(race, sure) || feedsShuffle(trace, race); });
  for (RacingPair &race : races)
    race.spansShuffle = true;
  return races;
}

std::vector<RacingPair> findRacesOfData(const Trace &trace, const SharedBuffers &buffers,
                                        llvm::ArrayRef<RacingPair> sure) {
  if (llvm::none_of(trace.events, [&](const Event &event) {
        return trace.isAccess(event, Space::Shared) &&
               (event.given != event.certain || event.precision != Precision::Exact);
      }))
    return {};
  const Ordering ordering(trace, [](const Event &event) { return !event.context.isPastEnd; });
  std::vector<RacingPair> races = findIn(trace, ordering, buffers, &Event::given).races;
  std::erase_if(races, [&](const RacingPair &race) { return isAmong(race, sure); });
  return races;
}

TraceGaps findPossibleRaces(const Trace &trace, const SharedBuffers &buffers, llvm::ArrayRef<RacingPair> sure) {
  TraceGaps gaps;
  const auto examine = [&](llvm::function_ref<bool(const Event &)> keeps) {
    const RaceFacts found = findIn(trace, Ordering(trace, keeps), buffers, &Event::threads);
    gaps.append(found.gaps);
    for (const RacingPair &race : found.races)
      if (!isAmong(race, sure))
        addGap(gaps, causeOf(race), trace, *race.first.event, *race.second.event);
  };
  bool hasDoubts = false;
  std::set<Taint> boundsOfBarriers;
  for (const Event &event : trace.events) {
    hasDoubts |= isUnreliable(event) || (trace.isAccess(event, Space::Shared) && event.certain != event.threads);
    if (isSync(event) && event.context.bounds())
      boundsOfBarriers.insert(event.context.bounds());
  }
  if (hasDoubts)
    examine([](const Event &event) { return !isUnreliable(event); });
  for (const Taint bounds : boundsOfBarriers)
    examine([&](const Event &event) { return !isUnreliable(event) && (event.context.bounds() & bounds) != bounds; });
  return gaps;
}

} // namespace cudalint
