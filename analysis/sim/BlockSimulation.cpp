#include "analysis/sim/BlockSimulation.h"

#include "analysis/program/AddressSpace.h"
#include "analysis/sim/Arguments.h"
#include "analysis/sim/ControlFlow.h"
#include "analysis/sim/WarpOperations.h"
#include "analysis/sim/Wraps.h"

namespace cudalint {
namespace {

constexpr uint32_t kGuessedGridSize = 64;
/// The addresses of lanes that are further apart than this are taken to be unrelated.
constexpr uint64_t kFurthestLane = uint64_t{1} << 32;
/// The pieces of a copy or fill that are recorded one by one: of a known size, and of an unknown one.
constexpr uint64_t kMaxPieces = 16'384;
constexpr uint64_t kUnknownSizePieces = 3;

class BlockSimulation {
public:
  BlockSimulation(const PreparedKernel &kernel, const Scenario &scenario, Trace &trace, Dim3 blockIndex)
      : scenario_(scenario), trace_(trace), values_(trace.values), blockIndex_(blockIndex),
        registers_(trace.program.registers), memory_(kernel, trace, registers_), flow_(trace, registers_) {
    bindArguments(kernel.graph, scenario, trace, memory_, registers_);
  }

  void run() {
    trace_.add({.kind = EventKind::BlockStart});
    trace_.blockIndices.push_back(blockIndex_);
    while (const ProgramBlock *block = flow_.next()) {
      for (const Step &step : block->steps) {
        if (step.kind == StepKind::Trap) {
          trace_.trap = trace_.trap ? trace_.trap : trace_.program.sites[step.site].instruction;
          flow_.trap();
          break;
        }
        execute(step);
      }
      flow_.leave();
    }
  }

private:
  void execute(const Step &step) {
    switch (step.kind) {
    case StepKind::Compute: compute(step); break;
    case StepKind::Move: registers_[step.out] = registers_[step.a]; break;
    case StepKind::Select:
      registers_[step.out] = values_.select(registers_[step.a], registers_[step.b], registers_[step.c]);
      break;
    case StepKind::SpecialRegister:
      registers_[step.out] = specialRegister(static_cast<SpecialRegister>(step.mode), step.axis);
      break;
    case StepKind::Unknown: registers_[step.out] = values_.freshInEachThread(); break;
    case StepKind::Choose: choose(step); break;
    case StepKind::Shuffle:
      registers_[step.out] = shuffle(values_, static_cast<ShuffleMode>(step.mode), registers_[step.a],
                                     registers_[step.b], registers_[step.c], participantsOf(step));
      break;
    case StepKind::Vote: registers_[step.out] = voteOver(kWarpSize, step); break;
    case StepKind::Barrier: barrier(step); break;
    case StepKind::WarpSync: warpSync(step); break;
    case StepKind::Sync: sync(step); break;
    case StepKind::Fence:
    case StepKind::Trap: flow_.fence(); break;
    case StepKind::Load: load(step); break;
    case StepKind::Store: store(step); break;
    case StepKind::Atomic: atomic(step); break;
    case StepKind::Copy:
    case StepKind::Fill: copyOrFill(step); break;
    }
  }

  void compute(const Step &step) {
    const BlockValue a = registers_[step.a];
    const BlockValue b = registers_[step.b];
    BlockValue &result = registers_[step.out] = values_.apply(step.operation, step.width, a, b);
    result.taint |= isOrdering(step.operation) ? kFromOrdering : 0;
    // With another guess, a mask or a factor may hide the undefined bits.
    const auto isGuess = [](BlockValue value) { return (value.taint & kGuessed) && isKnown(value.base); };
    if (!values_.undefined().empty() && step.operation != Operation::Add && (isGuess(a) || isGuess(b)))
      result = values_.settle(result);
  }

  void choose(const Step &step) {
    const BlockValue bound = registers_[step.a];
    if (!isKnown(registers_[step.out].base) && bound.isUniform() && values_.staysWithin(bound, 1, kKnownLimit))
      registers_[step.out] = {bound.base - step.mode, 0, bound.taint | kChosenData};
  }

  BlockValue specialRegister(SpecialRegister which, unsigned axis) {
    const Dim3 block = scenario_.block;
    const std::optional<Dim3> grid = scenario_.launch.grid;
    const auto rank = [&](uint64_t divisor, uint64_t modulus) {
      return values_.apply(Operation::URem, 32, values_.apply(Operation::UDiv, 32, values_.threadRank(), {divisor}),
                           {modulus});
    };
    switch (which) {
    case SpecialRegister::ThreadIndex:
      return rank(axis == 0 ? 1 : axis == 1 ? block.x : block.x * block.y, block[axis]);
    case SpecialRegister::BlockSize: return {block[axis]};
    case SpecialRegister::BlockIndex: return {blockIndex_[axis], 0, kFromBlockIndex};
    case SpecialRegister::GridSize:
      return grid ? BlockValue{(*grid)[axis]} : BlockValue{kGuessedGridSize, 0, kGuessedGrid};
    case SpecialRegister::LaneId: return rank(1, kWarpSize);
    case SpecialRegister::WarpSize: return {kWarpSize};
    case SpecialRegister::LaneMaskBelow: break;
    }
    return values_.apply(Operation::Sub, 32, values_.apply(Operation::Shl, 32, {1}, rank(1, kWarpSize)), {1});
  }

  Participants participantsOf(const Step &step) const {
    return {flow_.active(), flow_.certain(),
            step.members == kNoSlot ? std::nullopt : std::optional(registers_[step.members])};
  }

  BlockValue voteOver(unsigned groupSize, const Step &step) {
    return vote(values_, static_cast<VoteMode>(step.mode), groupSize, registers_[step.a], participantsOf(step));
  }

  void warpSync(const Step &step) {
    const auto mode = static_cast<SyncMode>(step.mode);
    const BlockValue members = participantsOf(step).mask.value_or(values_.freshUniform());
    const bool isSure = values_.isKnownIn(members, flow_.active()) && !(members.taint & (kGuessed | kInexact));
    Event event{.kind = EventKind::WarpSync,
                .site = step.site,
                .threads = values_.intern(flow_.active()),
                .certain = values_.intern(flow_.certain()),
                .given = values_.intern(flow_.given()),
                .isWeak = mode == SyncMode::Shuffle || !isSure,
                .isShuffle = mode == SyncMode::Shuffle,
                .context = flow_.context(),
                .offset = isSure ? members : BlockValue{unknownFrom(0, 0)}};
    if (mode == SyncMode::Tile) {
      // A tile of unknown size may be the whole block.
      event.isWeak |= !members.isUniform();
      event.tileWarps = event.isWeak ? ThreadSet::kWarps : std::clamp<uint64_t>(members.base, 1, ThreadSet::kWarps);
      event.offset = {kTrue};
    }
    trace_.add(event);
    flow_.fence();
  }

  void sync(const Step &step) {
    const auto op = static_cast<SyncOp>(step.mode);
    trace_.add({.kind = EventKind::Sync,
                .op = op,
                .site = step.site,
                .threads = values_.intern(flow_.active()),
                .certain = values_.intern(flow_.certain()),
                .context = flow_.context(),
                .offset = registers_[step.a],
                .stored = registers_[step.b]});
    trace_.steeredBy |= registers_[step.a].taint | (op == SyncOp::Issued ? 0 : registers_[step.b].taint);
    flow_.fence();
    if (op != SyncOp::Unknown)
      flow_.notePipeline();
  }

  void barrier(const Step &step) {
    trace_.add({.kind = EventKind::Barrier,
                .site = step.site,
                .threads = values_.intern(flow_.active()),
                .certain = values_.intern(flow_.certain()),
                .absent = values_.intern(flow_.absentThreads(trace_.program.sites[step.site])),
                .context = flow_.context()});
    if (const std::optional<uint32_t> test = flow_.testOfOwnElement())
      trace_.skippableBarriers.try_emplace(step.site, *test);
    flow_.fence();
    if (step.out != kNoSlot)
      registers_[step.out] = voteOver(kMaxBlockThreads, step);
  }

  /// Records one access. `event` holds what the caller knows of it.
  void recordPiece(Event event, BlockValue address, const ThreadSet &active) {
    memory_.forEachTarget(
        trace_.siteOf(event), address, active, [&](ObjectId object, const ThreadSet &threads, bool isExact) {
          const Space space = trace_.objects[object].space;
          if (space != Space::Shared &&
              (space != Space::Global || (trace_.siteOf(event).isBulk && trace_.program.detail != Detail::Grid)))
            return;
          event.isAsync = space == Space::Shared && trace_.siteOf(event).isAsync;
          event.object = object;
          event.offset = address.plus(-addressOf(object, space));
          event.threads = values_.intern(threads);
          event.certain = values_.intern(threads & flow_.certain());
          event.given = flow_.given() == flow_.certain() ? event.certain : values_.intern(threads & flow_.given());
          event.precision = isExact                                                      ? Precision::Exact
                            : values_.isCloseInEachWarp(address, threads, kFurthestLane) ? Precision::Relative
                                                                                         : Precision::Unknown;
          trace_.add(event);
          flow_.spend(4);
          if (space == Space::Shared) {
            flow_.spend(threads.count() / 32);
            trace_.steeredBy |= address.taint;
            // Addresses that are unknown anyway count as repeating.
            const PatternId pattern = event.precision == Precision::Unknown ? 0 : address.pattern;
            flow_.noteSharedAccess(unknownFrom(pattern, uint64_t{event.site} << 32 | event.threads),
                                   isExact ? address.base : 0);
          }
        });
  }

  /// Splits an access into the pieces that its alignment allows.
  void record(SiteId siteId, BlockValue address, uint64_t bytes, std::optional<BlockValue> source = {},
              std::optional<BlockValue> stored = {}, bool isOpenEnded = false) {
    const Site &site = trace_.program.sites[siteId];
    if (!site.isRecorded || llvm::none_of(site.targets, [&](ObjectId object) {
          return trace_.objects[object].space == Space::Shared || trace_.objects[object].space == Space::Global;
        }))
      return;
    Event event{.site = siteId, .context = flow_.context(), .stored = stored};
    const uint64_t limit =
        isOpenEnded || flow_.isSummarising() || flow_.isOutOfSteps() ? kUnknownSizePieces : kMaxPieces;
    for (uint64_t done = 0, pieces = 0; done < bytes && pieces <= limit; done += event.width, ++pieces) {
      event.width = std::min<uint64_t>(site.alignment, std::bit_floor(bytes - done));
      event.alignment = llvm::MinAlign(site.alignment, done);
      event.source = source ? std::optional(source->plus(done)) : std::nullopt;
      if (pieces == limit && !flow_.isSummarising())
        event.context.extent = LoopExtent::Shifted;
      const size_t earlier = trace_.events.size();
      recordPiece(event, address.plus(done), flow_.active());
      if (done == 0 && trace_.events.size() > earlier)
        noteWrap(trace_, registers_, address);
    }
  }

  void load(const Step &step) {
    const Site &site = trace_.program.sites[step.site];
    BlockValue address = registers_[step.a];
    if (site.isDescribed)
      address =
          site.targets.size() == 1 ? address.plus(addressOf(site.targets[0], Space::Shared)) : values_.forget(address);
    record(step.site, address, site.bytes);
    if (step.out != kNoSlot)
      for (const auto &[index, leaf] : llvm::enumerate(site.leaves))
        registers_[step.out + index] = memory_.load(step.site, address.plus(leaf.offset), leaf, flow_.active());
  }

  /// Notes the undefined reads that go into a write to global memory, and returns what is written.
  BlockValue follow(const Site &site, BlockValue address, BlockValue value) {
    const Context context = flow_.context();
    value.taint |= context.guessed;
    if (flow_.isSummarising())
      return values_.forget(value);
    if (context.guessed | context.guessedLarge)
      return values_.settle(value);
    if (values_.undefined().empty())
      return value;
    memory_.forEachTarget(site, address, flow_.active(), [&](ObjectId object, const ThreadSet &threads, bool) {
      if (trace_.objects[object].space == Space::Global)
        (threads & flow_.certain()).forEach([&](unsigned thread) {
          for (const BlockValue &each : {value, address})
            if (const ValueParts parts = values_.undefined().partsOf(values_.inThread(each, thread));
                parts.undefined && parts.use != UndefinedUse::Padding)
              trace_.undefinedReadsInResults.insert(parts.site);
        });
    });
    return value;
  }

  void write(const Site &site, BlockValue address, unsigned bytes, BlockValue value) {
    const ThreadSet maybe = flow_.active() - flow_.certain();
    const bool hasChoice = maybe.any() && trace_.objects[site.targets[0]].space != Space::Global;
    memory_.store(site, address, bytes, follow(site, address, value), flow_.active(), maybe,
                  hasChoice ? flow_.choice() : BlockValue());
  }

  void store(const Step &step) {
    const Site &site = trace_.program.sites[step.site];
    const BlockValue address = registers_[step.a];
    std::optional<BlockValue> stored;
    if (step.b == kNoSlot)
      memory_.forgetContents(site, address, flow_.active());
    else
      for (const auto &[index, leaf] : llvm::enumerate(site.leaves)) {
        const BlockValue value = registers_[step.b + index];
        write(site, address.plus(leaf.offset), leaf.bytes, value);
        stored = stored ? values_.apply(Operation::Opaque, 64, *stored, value) : value;
      }
    record(step.site, address, site.bytes, step.c == kNoSlot ? std::nullopt : std::optional(registers_[step.c]),
           stored);
  }

  void atomic(const Step &step) {
    const Site &site = trace_.program.sites[step.site];
    const BlockValue address = registers_[step.a];
    record(step.site, address, site.bytes);
    if (step.out == kNoSlot)
      return memory_.forgetContents(site, address, flow_.active());
    // What a stopped loop would have gone on to do may define any bit.
    registers_[step.out] =
        memory_.update(step.site, address,
                       flow_.isSummarising() && step.operation != Operation::Add ? Operation::Pick : step.operation,
                       follow(site, address, registers_[step.b]), flow_.active(), flow_.active() - flow_.certain());
    if (site.instruction->getType()->isStructTy())
      registers_[step.out + 1] = values_.freshInEachThread();
  }

  /// Moves the data of a copy or fill, and returns a hash of it.
  BlockValue moveData(const Step &step, uint64_t bytes) {
    const Site &site = trace_.program.sites[step.site];
    const BlockValue from = registers_[step.b];
    BlockValue hash;
    for (uint64_t done = 0; done < bytes;) {
      const bool isCopy = step.kind == StepKind::Copy;
      const uint64_t unit =
          isCopy ? memory_.unitAt(trace_.program.sites[step.site + 1], from.plus(done), flow_.active()) : 4;
      const Leaf leaf{.bytes = static_cast<uint32_t>(std::min(unit, std::bit_floor(bytes - done)))};
      const BlockValue value = isCopy ? memory_.load(step.site + 1, from.plus(done), leaf, flow_.active())
                                      : values_.apply(Operation::Mul, leaf.bytes * 8,
                                                      values_.apply(Operation::ZeroExtend, 8, from, {}), {0x01010101});
      write(site, registers_[step.a].plus(done), leaf.bytes, value);
      hash = values_.apply(Operation::Opaque, 64, hash, value);
      flow_.spend(2);
      done += leaf.bytes;
    }
    return hash;
  }

  /// Each thread's range is one event, and that in global memory is recorded only for the grid.
  void copyInBulk(const Step &step) {
    constexpr uint64_t kLeastBytes = 16, kMostBytes = 1 << 20;
    const BlockValue size = registers_[step.c];
    memory_.forgetContents(trace_.program.sites[step.site], registers_[step.a], flow_.active());
    flow_.active().forEach([&](unsigned thread) {
      const ThreadValue bytes = values_.inThread(size, thread);
      for (const auto &[site, slot] : {std::pair(step.site, step.a), std::pair(step.site + 1, step.b)})
        recordPiece({.size = bytes <= kMostBytes ? Size::Known : Size::Unknown,
                     .width = static_cast<uint32_t>(bytes <= kMostBytes ? std::max(bytes & -kLeastBytes, kLeastBytes)
                                                                        : kLeastBytes),
                     .site = site,
                     .context = flow_.context()},
                    {values_.inThread(registers_[slot], thread), 0, registers_[slot].taint | size.taint},
                    ThreadSet::of(thread));
    });
  }

  void copyOrFill(const Step &step) {
    if (trace_.program.sites[step.site].isBulk)
      return copyInBulk(step);
    const BlockValue size = registers_[step.c];
    const bool isSized = values_.isKnownIn(size, flow_.active()) && values_.isCloseInEachWarp(size, flow_.active(), 0);
    const uint64_t bytes = isSized ? values_.inThread(size, flow_.active().first()) : ~uint64_t{0};
    BlockValue to = registers_[step.a];
    to.taint |= size.taint;
    std::optional<BlockValue> stored;
    if (step.movesData && bytes <= kMaxPieces && !flow_.isOutOfSteps())
      stored = moveData(step, bytes);
    else
      memory_.forgetContents(trace_.program.sites[step.site], to, flow_.active());
    std::optional<BlockValue> source;
    if (step.kind == StepKind::Copy) {
      source = registers_[step.b];
      source->taint |= size.taint;
      record(step.site + 1, *source, bytes, {}, {}, !isSized);
    }
    record(step.site, to, bytes, source, stored, !isSized);
  }

  const Scenario &scenario_;
  Trace &trace_;
  BlockValues &values_;
  Dim3 blockIndex_;
  std::vector<BlockValue> registers_;
  Memory memory_;
  ControlFlow flow_;
};

} // namespace

void simulateBlock(const PreparedKernel &kernel, const Scenario &scenario, Trace &trace, Dim3 blockIndex) {
  BlockSimulation(kernel, scenario, trace, blockIndex).run();
}

} // namespace cudalint
