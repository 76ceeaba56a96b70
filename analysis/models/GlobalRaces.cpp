#include "analysis/models/GlobalRaces.h"

#include "analysis/ir/IndexArithmetic.h"
#include "analysis/models/ThreadAccesses.h"

#include <llvm/IR/Constants.h>

#include <deque>

namespace cudalint {
namespace {

using namespace llvm;

/// Of one trace: the most pieces of memory that are looked up.
constexpr uint64_t kMostVisits = 400'000;

/// One thread's access, with the synchronisations that it has passed.
struct Use {
  const Event *event = nullptr;
  uint16_t thread = 0, block = 0;
  uint32_t barriers = 0, warpSyncs = 0;

  bool isBy(const Use &other) const { return thread == other.thread && block == other.block; }
  bool sharesWarp(const Use &other) const {
    return block == other.block && thread / kWarpSize == other.thread / kWarpSize;
  }
  bool isOrderedWith(const Use &other) const {
    return isBy(other) || (block == other.block && barriers != other.barriers) ||
           (sharesWarp(other) && warpSyncs != other.warpSyncs);
  }
};

/// The first use of one kind, which another block may race with, and the last by each of two threads.
struct Uses {
  std::array<Use, 3> kept;

  void add(const Use &use) {
    if (!kept[0].event)
      kept[0] = use;
    if (!kept[2].isBy(use))
      kept[1] = kept[2];
    kept[2] = use;
  }
};

struct Cell {
  std::array<Uses, 3> byKind;
  bool hasRivalWriters = false; ///< If they store equal values, it does not matter whose a reader gets.
};

/// Whether the store writes back a sum or a product of what the load read.
bool accumulates(const Instruction &store, const Instruction &load) {
  const auto *value = isa<StoreInst>(store) ? dyn_cast<BinaryOperator>(store.getOperand(0)) : nullptr;
  return value && !value->isBitwiseLogicOp() && is_contained(value->operand_values(), &load);
}

/// Whoever draws addresses at random, or counts errors while printing them, has accepted that threads collide.
bool acceptsCollisions(const Site &site) {
  const MemoryOperands operands = memoryOperandsOf(*site.instruction);
  return isScrambled(operands.writes ? *operands.writes : *operands.reads) ||
         any_of(*site.instruction->getParent(), [](const Instruction &each) {
           return isa<CallBase>(each) && cast<CallBase>(each).getCalledOperand()->getName() == "vprintf";
         });
}

class GlobalRaceFinder {
public:
  GlobalRaceFinder(const PreparedKernel &kernel, const Trace &trace) : kernel_(kernel), trace_(trace) {
    for (const Event &event : trace.events)
      if (trace.isAccess(event, Space::Global) && !trace.siteOf(event).onlyReads() &&
          event.object != kOtherGlobalMemory)
        granules_.try_emplace(event.object);
    for (auto &[object, granule] : granules_)
      granule = granuleOf(trace, object);
  }

  GlobalRaceFacts find() {
    Use now;
    std::array<uint32_t, ThreadSet::kWarps> warpSyncs{};
    DenseSet<std::tuple<SiteId, uint64_t, PatternId, ThreadSetId, uint32_t>> seen;
    for (const Event &event : trace_.events) {
      if (event.kind == EventKind::BlockStart) {
        ++now.block;
        ++now.barriers;
      } else if (event.kind == EventKind::WarpSync && !event.tileWarps) {
        for (const unsigned warp : seq(trace_.warps()))
          warpSyncs[warp] += trace_.threadsOf(event).warp(warp) ? 1 : 0;
      } else if (event.kind != EventKind::Access) {
        ++now.barriers;
      } else if (isComparable(event) &&
                 seen.insert({event.site, event.offset.base, event.offset.pattern, event.given, now.barriers}).second) {
        now.event = &event;
        trace_.values.threadSet(event.certain ? event.certain : event.given).forEach([&](unsigned thread) {
          now.thread = thread;
          now.warpSyncs = warpSyncs[thread / kWarpSize];
          visit(now);
        });
      }
    }
    return std::move(facts_);
  }

private:
  Models modelsOf(const Event &event) const {
    return trace_.allocations.contains(event.object) || trace_.sizeOf(event.object) ? kGlobalRaces : 0;
  }

  bool isComparable(const Event &event) {
    const Site &site = trace_.siteOf(event);
    if (!granules_.contains(event.object) || site.isVolatile || site.isBulk || site.mayReadLess)
      return false;
    // Atomics race only with plain accesses, which leave their own gaps.
    const bool isAlone = site.kind == AccessKind::Atomic && all_of(trace_.program.sites, [&](const Site &other) {
                           return other.kind != AccessKind::Write || !is_contained(other.targets, event.object);
                         });
    addGapOfAddress(trace_, event, isAlone ? 0 : modelsOf(event), facts_.gaps);
    if (visits_ > kMostVisits)
      facts_.gaps.add(Cause::LoopCut, modelsOf(event), *site.instruction);
    return event.isExact() && !event.guesses() && !(event.context.unsure & kFromStoppedLoop) && visits_ <= kMostVisits;
  }

  void visit(const Use &use) {
    const Event &event = *use.event;
    const AccessKind kind = trace_.siteOf(event).kind;
    const int64_t granule = granules_[event.object], offset = trace_.offsetOf(event, use.thread);
    for (int64_t done = 0; done < event.width && offset % granule == 0; done += granule, ++visits_) {
      Cell *&known = cells_[{event.object, offset + done}];
      if (!known)
        known = &storage_.emplace_back();
      Cell &cell = *known;
      const auto compareWith = [&](AccessKind other) {
        for (const Use &earlier : cell.byKind[static_cast<size_t>(other)].kept)
          if (earlier.event && !earlier.isOrderedWith(use)) {
            cell.hasRivalWriters |= kind == AccessKind::Write && other == AccessKind::Write;
            judge(earlier, use);
          }
      };
      if (kind != AccessKind::Read || !cell.hasRivalWriters)
        compareWith(AccessKind::Write);
      if (kind != AccessKind::Read && !cell.hasRivalWriters)
        compareWith(AccessKind::Read);
      if (kind != AccessKind::Atomic)
        compareWith(AccessKind::Atomic);
      cell.byKind[static_cast<size_t>(kind)].add(use);
    }
  }

  /// A plain read before an atomic is how a retry loop begins, and how a needless atomic is spared.
  bool isPeek(const Site &read, const Site &atomic, ObjectId object) const {
    return read.kind == AccessKind::Read && atomic.kind == AccessKind::Atomic &&
           (atomic.onlyReads() || any_of(trace_.program.sites, [&](const Site &each) {
              return each.kind == AccessKind::Atomic && each.targets == read.targets &&
                     (object >= kernel_.graph.objects.all().size() || is_contained(each.targets, object)) &&
                     kernel_.graph.dominators.dominates(read.instruction, each.instruction);
            }));
  }

  /// Whether some data surely brings both threads to their accesses. A test may hold in only one by design.
  bool canBothHappen(const Use &a, const Use &b) const {
    const Site &first = trace_.siteOf(*a.event), &second = trace_.siteOf(*b.event);
    if (a.event->certain && b.event->certain)
      return true;
    if (accumulates(*second.instruction, *first.instruction) || accumulates(*first.instruction, *second.instruction))
      return a.event->context.premises == b.event->context.premises &&
             !trace_.premises.has(a.event->context.premises, PremiseKind::OfThread) &&
             (a.block == b.block || trace_.premises.has(a.event->context.premises, PremiseKind::OfElement));
    return false;
  }

  /// A thread that is past the end often reads the last element again, and drops the value.
  bool mayBeSpare(const Use &use) {
    const Event &event = *use.event;
    const Site &site = trace_.siteOf(event);
    if (site.kind != AccessKind::Read || none_of(std::array{use.thread - 1U, use.thread + 1U}, [&](unsigned next) {
          return next < trace_.block.count() && trace_.offsetOf(event, next) == trace_.offsetOf(event, use.thread);
        }))
      return false;
    const auto [entry, isNew] = isClamped_.try_emplace(event.site);
    if (isNew) {
      IndexArithmetic index;
      index.add(*memoryOperandsOf(*site.instruction).reads);
      entry->second = index.hasChoice(kernel_.graph.loops);
    }
    return entry->second;
  }

  /// Empty if that is not known.
  std::optional<bool> storeAlike(const Use &a, const Use &b) {
    const Event &first = *a.event, &second = *b.event;
    const Instruction &store = *trace_.siteOf(first).instruction, &other = *trace_.siteOf(second).instruction;
    if (isa<StoreInst>(store) && isa<StoreInst>(other) && store.getOperand(0) == other.getOperand(0) &&
        isa<Constant, Argument>(store.getOperand(0)))
      return true;
    if (trace_.program.detail != Detail::Values) {
      facts_.hasOverwrites = true;
      return true;
    }
    if (!first.stored || !second.stored || first.width != second.width ||
        trace_.offsetOf(first, a.thread) != trace_.offsetOf(second, b.thread))
      return std::nullopt;
    if (trace_.values.inThread(*first.stored, a.thread) == trace_.values.inThread(*second.stored, b.thread))
      return true;
    return (first.stored->taint | second.stored->taint) & (kInexact | kGuessed | kFromStoppedLoop)
               ? std::nullopt
               : std::optional(false);
  }

  void judge(const Use &a, const Use &b) {
    const Site &first = trace_.siteOf(*a.event), &second = trace_.siteOf(*b.event);
    const std::tuple<SiteId, SiteId, unsigned> pair(a.event->site, b.event->site, a.sharesWarp(b));
    if (settled_.contains(pair) || (a.sharesWarp(b) && (first.isMatrix || second.isMatrix)))
      return;
    if (isPeek(first, second, a.event->object) || isPeek(second, first, a.event->object))
      return void(settled_.insert(pair));
    const std::optional<bool> isHarmless =
        first.kind == AccessKind::Write && second.kind == AccessKind::Write ? storeAlike(a, b) : false;
    if (isHarmless == true)
      return;
    const auto passOver = [&](Cause cause) {
      facts_.gaps.add(cause, modelsOf(*a.event), *first.instruction, a.event->object, second.instruction);
    };
    if (kernel_.unmodelled.mayOrderBlocks())
      return settled_.insert(pair), passOver(Cause::MayBeOrdered);
    if (!canBothHappen(a, b) || mayBeSpare(a) || mayBeSpare(b))
      return passOver(Cause::MayRace);
    if (!isHarmless)
      return passOver(Cause::UnknownStoredValues);
    settled_.insert(pair);
    if (acceptsCollisions(first) && acceptsCollisions(second))
      return passOver(Cause::MayRace);
    facts_.races.push_back({threadAccessOf(trace_, *a.event, a.thread, kernel_.source),
                            threadAccessOf(trace_, *b.event, b.thread, kernel_.source), a.sharesWarp(b),
                            a.block != b.block});
  }

  const PreparedKernel &kernel_;
  const Trace &trace_;
  GlobalRaceFacts facts_;
  SmallDenseMap<ObjectId, unsigned> granules_; ///< Of the objects that are written.
  DenseMap<std::pair<ObjectId, int64_t>, Cell *> cells_;
  std::deque<Cell> storage_; ///< Cells are too large to move each time that the map grows.
  DenseSet<std::tuple<SiteId, SiteId, unsigned>> settled_;
  DenseMap<SiteId, bool> isClamped_;
  uint64_t visits_ = 0;
};

} // namespace

GlobalRaceFacts findGlobalRaces(const PreparedKernel &kernel, const Trace &trace) {
  return GlobalRaceFinder(kernel, trace).find();
}

} // namespace cudalint
