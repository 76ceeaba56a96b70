#include "analysis/models/Costs.h"

#include "analysis/ir/Places.h"
#include "analysis/models/BankConflicts.h"
#include "analysis/sim/Frequencies.h"

#include <llvm/IR/IntrinsicInst.h>

#include <cmath>

namespace cudalint {
namespace {

using namespace llvm;

// Latencies, in cycles.
constexpr double kOfInstruction = 3, kOfWavefront = 2, kOfBarrier = 30, kOfL1 = 30, kOfMemory = 600;
/// The loads that a thread has in flight at once, where no branch or barrier parts them.
constexpr double kLoadsInFlight = 8;
/// For a warp whose addresses are data: the wavefronts in shared memory, and the lanes that share a sector.
constexpr double kWavefrontsOfData = 3, kLanesPerSectorOfData = 2;

/// Local arrays are taken to be in registers.
unsigned registersOf(const KernelGraph &graph) {
  constexpr uint64_t kOfScalars = 24, kMost = 168;
  uint64_t registers = kOfScalars;
  for (const MemoryObject &object : graph.objects.all())
    registers += isa_and_nonnull<AllocaInst>(object.value) ? object.bytes / kBankBytes : 0;
  return std::min(registers, kMost);
}

uint64_t sharedBytesOf(const KernelGraph &graph, const Launch &launch) {
  uint64_t bytes = launch.dynamicSharedBytes.value_or(0);
  for (const MemoryObject &object : graph.objects.all())
    bytes += object.space == Space::Shared ? object.bytes : 0;
  return bytes;
}

/// What one access to global memory touches.
struct Traffic {
  double lines = 0, sectors = 0; ///< Summed over the warps.
  double repeats = 0;            ///< Lanes whose address an earlier lane of their warp has.
  double distinctSectors = 0;    ///< In the whole block.
};

Traffic trafficOf(const Trace &trace, const Event &event) {
  const ThreadSet &threads = trace.threadsOf(event);
  if (event.precision == Precision::Unknown) {
    const double sectors = std::ceil(threads.count() / kLanesPerSectorOfData);
    return {sectors, sectors, 0, sectors};
  }
  const auto distinct = [](SmallVectorImpl<int64_t> &all) {
    if (!is_sorted(all))
      std::ranges::sort(all);
    all.erase(unique(all), all.end());
    return static_cast<double>(all.size());
  };
  Traffic traffic;
  const int64_t origin = event.precision == Precision::Exact ? 0 : trace.offsetOf(event, threads.first());
  SmallVector<int64_t> all;
  for (unsigned warp = 0; warp < trace.warps(); ++warp) {
    SmallVector<int64_t, kWarpSize> own;
    threads.forEachInWarp(warp, [&](unsigned thread) {
      own.push_back(static_cast<int64_t>(trace.values.inThread(event.offset, thread) - origin));
    });
    const auto lanes = static_cast<double>(own.size());
    traffic.repeats += lanes - distinct(own);
    for (int64_t &offset : own)
      offset /= kSectorBytes;
    traffic.sectors += distinct(own);
    append_range(all, own);
    for (int64_t &sector : own)
      sector /= kLineBytes / kSectorBytes;
    traffic.lines += distinct(own);
  }
  traffic.distinctSectors = distinct(all);
  return traffic;
}

} // namespace

Costs::Costs(const PreparedKernel &kernel, const Scenario &scenario, const Trace &trace, ArrayRef<IssuedAccess> issued)
    : kernel_(kernel), trace_(trace) {
  countRuns(scenario.launch);
  for (const IssuedInstruction &instruction : kernel.instructions())
    blocks_[instruction.source->getParent()] += workOf(instruction);
  addShared(issued);
  addGlobal();
  for (const IndexedArray &array : kernel.indexedArrays)
    for (const Instruction *access : array.accesses)
      blocks_[access->getParent()] += workOfLocal(*access);
  for (const Event &event : trace.events)
    if (event.kind == EventKind::Barrier)
      blocks_[trace.siteOf(event).instruction->getParent()].latency += kOfBarrier * trace.runOf(event).weight;
  for (const BasicBlock &block : kernel.graph.function)
    total_.work += blocks_.lookup(&block);
  total_.residentBlocks = residentBlocksOf(scenario.block, scenario.launch.grid,
                                           sharedBytesOf(kernel.graph, scenario.launch), registersOf(kernel.graph));
}

/// The simulator leaves out the branches and loops that decide no address, so those are counted from the IR.
void Costs::countRuns(const Launch &launch) {
  const std::vector<ProgramBlock> &blocks = trace_.program.blocks;
  std::vector<Frequency> own(blocks.size());
  for (const BlockRun &run : trace_.runs) {
    own[run.block].runs += run.weight;
    own[run.block].warpRuns += static_cast<double>(run.weight) * run.warps;
    own[run.block].isSolo &= run.isSolo;
  }
  std::vector<bool> isSkipping(blocks.size());
  for (const auto &[index, block] : enumerate(blocks)) {
    const bool isSkipped = !trace_.visits[index].wasEntered && isSkipping[block.dominator];
    isSkipping[index] =
        isSkipped || (block.condition == kNoSlot && block.source->getTerminator()->getNumSuccessors() > 1);
    own[index] = isSkipped ? own[block.dominator] : own[index];
  }
  DenseMap<const Loop *, double> skippedPasses;
  for (const auto &[index, block] : enumerate(blocks)) {
    const Loop *loop = kernel_.graph.loops.getLoopFor(block.source);
    if (block.loopEnd && all_of(ArrayRef(blocks).slice(index, block.loopEnd - index),
                                [](const ProgramBlock &each) { return each.condition == kNoSlot; })) {
      const LaunchArgument *bound = block.count.bound ? launch.argumentAt(block.count.bound->getArgNo()) : nullptr;
      skippedPasses[loop] = block.count.passes        ? block.count.passes
                            : bound && bound->integer ? std::max(static_cast<double>(*bound->integer), 1.0)
                            : block.count.bound       ? kPassesOverLoadedLength
                                                      : kPassesOfUnknownLoop;
    }
    Frequency &frequency = frequencies_[block.source] = own[index];
    for (; loop; loop = loop->getParentLoop()) {
      frequency.runs *= skippedPasses.lookup_or(loop, 1);
      frequency.warpRuns *= skippedPasses.lookup_or(loop, 1);
    }
  }
}

double Costs::passesOf(const Loop &loop) const {
  const double entries = frequencies_.lookup(loop.getLoopPreheader()).runs;
  return entries > 0 ? std::max(frequencies_.lookup(loop.getLoopLatch()).runs / entries, 1.0) : 1;
}

Work Costs::workOf(const IssuedInstruction &instruction) const {
  const BasicBlock *block = instruction.source->getParent();
  double slots = instruction.slots;
  for (const Loop *loop = kernel_.graph.loops.getLoopFor(block); loop; loop = loop->getParentLoop())
    slots /= instruction.hoistedOver & bitOfDepth(loop->getLoopDepth()) ? passesOf(*loop) : 1;
  const Frequency frequency = frequencies_.lookup(block);
  return {.instructions = slots * frequency.warpRuns, .latency = slots * frequency.runs * kOfInstruction};
}

void Costs::add(const Event &event, Work work, double wait) {
  const Site &site = trace_.siteOf(event);
  const BlockRun &run = trace_.runOf(event);
  work.instructions += run.warps;
  work.latency += kOfWavefront * work.wavefronts / run.warps;
  if (site.kind == AccessKind::Read && !site.isAsync) {
    double &longest = waits_[{event.context.stretch, event.context.guard}];
    work.latency += std::max(wait - longest, wait / kLoadsInFlight);
    longest = std::max(longest, wait);
  }
  accesses_[accessOf(trace_, event)] += work * run.weight;
  blocks_[site.instruction->getParent()] += work * run.weight;
}

void Costs::addShared(ArrayRef<IssuedAccess> issued) {
  WavefrontCounter counter(trace_);
  for (const IssuedAccess &access : issued) {
    const WavefrontCounter::Count &count = counter.countOf(access);
    const BlockRun &run = trace_.runOf(*access.event);
    add(*access.event, {.wavefronts = static_cast<double>(count.wavefronts)}, kOfL1);
    conflicts_[accessOf(trace_, *access.event)] +=
        Work{.wavefronts = 1, .latency = kOfWavefront / run.warps} * count.wasted * run.weight;
  }
  for (const Event &event : trace_.events)
    if (trace_.isAccess(event, Space::Shared) && !isCountable(trace_, event)) {
      const double whole = std::ceil(static_cast<double>(trace_.threadsOf(event).count()) * event.width / kLineBytes);
      add(event, {.wavefronts = event.precision == Precision::Unknown ? whole * kWavefrontsOfData : whole}, kOfL1);
    }
}

/// A load finds its sectors in the L1 cache if the same threads have just used them, or if every block loads them.
void Costs::addGlobal() {
  DenseMap<std::tuple<PatternId, ThreadSetId, uint64_t>, Traffic> known;
  DenseSet<std::tuple<ObjectId, PatternId, uint64_t>> loaded;
  bool followsStore = false;
  for (const Event &event : trace_.events) {
    if (event.kind == EventKind::BlockStart)
      loaded.clear();
    if (!trace_.isAccess(event, Space::Global) || trace_.runOf(event).weight == 0)
      continue;
    // A load cannot start before a store that may overlap it, which in turn waits for the loads before it.
    const auto *parameter = dyn_cast_or_null<Argument>(trace_.objects[event.object].value);
    if ((!parameter || !parameter->hasNoAliasAttr()) &&
        std::exchange(followsStore, !trace_.siteOf(event).onlyReads()) && trace_.siteOf(event).onlyReads())
      waits_.clear();
    const auto [entry, isNew] =
        known.try_emplace({event.offset.pattern, event.threads, event.offset.base % kLineBytes});
    const Traffic traffic = isNew ? entry->second = trafficOf(trace_, event) : entry->second;
    const AccessKind kind = trace_.siteOf(event).kind;
    const bool misses = loaded.insert({event.object, event.offset.pattern, event.offset.base / kSectorBytes}).second;
    const double sharers = event.offset.taint & kFromBlockIndex ? 1 : kLoadsInFlight;
    add(event,
        {.wavefronts = traffic.lines,
         // The L2 cache reads and writes for an atomic, and takes those at one address in turn.
         .sectors = kind == AccessKind::Atomic  ? 2 * traffic.sectors + traffic.repeats
                    : kind == AccessKind::Write ? traffic.sectors
                    : misses                    ? traffic.distinctSectors / sharers
                                                : 0},
        misses ? kOfMemory : kOfL1);
  }
}

Work Costs::ofScattering(const AccessId &access, const GlobalAccess &facts) const {
  const Work work = of(access);
  const double neededLines = divideCeil(facts.neededSectors * kSectorBytes, kLineBytes);
  const double wavefronts = work.wavefronts * std::max(1 - neededLines / facts.lines, 0.0);
  // The cache keeps a sector for the block's later loads, but passes each store on.
  const bool isCached = facts.kind == AccessKind::Read && (facts.isFilledByBlock || facts.walksRow);
  return {.wavefronts = wavefronts,
          .sectors = isCached ? 0 : work.sectors * (1 - static_cast<double>(facts.neededSectors) / facts.sectors),
          .latency = kOfWavefront * wavefronts / trace_.warps()};
}

Work Costs::ofFill(const Instruction &store) const {
  const auto hasBarrier = [&](const Loop &loop) {
    return any_of(trace_.program.blocks, [&](const ProgramBlock &block) {
      return loop.contains(block.source) &&
             any_of(block.steps, [](const Step &step) { return step.kind == StepKind::Barrier; });
    });
  };
  const bool isSolo = frequencies_.lookup(store.getParent()).isSolo;
  const Loop *fill = nullptr;
  for (const Loop *loop = kernel_.graph.loops.getLoopFor(store.getParent());
       loop && (isSolo ? frequencies_.lookup(loop->getHeader()).isSolo : !hasBarrier(*loop));
       loop = loop->getParentLoop())
    fill = loop;
  return fill ? of(*fill) : blocks_.lookup(store.getParent());
}

Work Costs::of(const Loop &loop) const {
  Work work;
  for (const BasicBlock *block : loop.blocks())
    work += blocks_.lookup(block);
  return work;
}

/// A warp moves one cache line for each word, and the cache passes each store on.
Work Costs::workOfLocal(const Instruction &access) const {
  const auto *copy = dyn_cast<MemIntrinsic>(&access);
  const uint64_t bytes = !copy ? access.getDataLayout().getTypeStoreSize(access.getAccessType()).getFixedValue()
                               : copy->getLengthInBytes().value_or(APInt(64, kBankBytes)).getZExtValue();
  const auto words = static_cast<double>(divideCeil(bytes, kBankBytes));
  const bool stores = kernel_.graph.objects.mayPointTo(memoryOperandsOf(access).writes, Space::Local);
  const Frequency frequency = frequencies_.lookup(access.getParent());
  return {.instructions = frequency.warpRuns,
          .wavefronts = words * frequency.warpRuns,
          .sectors = stores ? words * frequency.warpRuns * kLineBytes / kSectorBytes : 0,
          .latency = stores ? 0 : frequency.runs * kOfL1};
}

Work Costs::of(const IndexedArray &array) const {
  Work work;
  for (const Instruction *access : array.accesses)
    work += workOfLocal(*access);
  return work;
}

std::map<SourcePlace, Work> Costs::ofDoubles() const {
  std::map<SourcePlace, Work> lines;
  for (const IssuedInstruction &instruction : kernel_.instructions())
    if (computesInDouble(*instruction.source))
      lines[lineOnly(placeOf(*instruction.source, kernel_.source).frames[0])] += workOf(instruction);
  return lines;
}

} // namespace cudalint
