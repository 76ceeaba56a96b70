// What one simulated launch of a kernel showed, as plain values for the checks to read.
#pragma once

#include "core/BankModel.h"
#include "core/Cost.h"
#include "core/Gap.h"
#include "core/GridFacts.h"
#include "core/KernelSource.h"

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace cudalint {

/// A set of inputs whose values were guessed. The three lowest and four highest bits are for the simulator's own use.
using Guesses = uint32_t;
constexpr Guesses kGuessedGrid = 8;
/// Later parameters share the last bit.
constexpr Guesses guessOfParameter(unsigned index) { return Guesses{1} << std::min(index + 4, 27U); }

/// A request as the GPU issues it, after nvcc has merged neighbouring accesses.
struct IssuedRequest {
  WarpRequest request;
  unsigned sourceWidth = 0; ///< Of the accesses as written.
  uint64_t count = 0;       ///< In proportion to how often it is issued.
};

struct WorstRequest {
  IssuedRequest issued;
  BankCost cost;
  Guesses guessed = 0;
  bool hasGuessedStride = false; ///< A guess bears on the addresses, and not only on whether the access runs.
  Work waste;                    ///< By all conflicts of the access.
};

/// Stores by one thread of the block between two barriers.
struct SoloFill {
  uint64_t elements = 0;    ///< Of the buffer, by this store and those beside it.
  bool isOpenEnded = false; ///< A run-time value sets the count.
  bool needsEarlierStep = false;
  bool isReadByOthers = false;
  unsigned thread = 0;
  Guesses guessed = 0;
  Work work;
};

/// Stores of equal values to the same elements, by many threads between two barriers.
struct RepeatedFill {
  uint64_t elements = 0;
  unsigned threads = 0; ///< The most that store one element.
  Guesses guessed = 0;
  Work work;
};

/// The blocks of a grid that are simulated, in the order in which they are.
enum class WhichBlock : uint8_t { First, Last, Inner };

/// One thread at one byte of a buffer. It rests on no guessed value.
struct Witness {
  unsigned thread = 0;
  int64_t offset = 0;
  WhichBlock block = WhichBlock::First;
  bool needsData = false; ///< A test of data must go one way.
};

struct SkippedWrite {
  SourcePlace place;
  unsigned thread = 0; ///< That would have made it.
  Detour detour;
};

struct SharedAccess {
  InlinedPlace where;
  unsigned buffer = 0; ///< Index into `KernelFacts::buffers`.
  AccessKind kind = AccessKind::Read;
  bool isLibrarys = false; ///< A library makes it, in storage that the library lays out.
  Work work;
  bool isByManyThreads = false; ///< For a store: several threads run it together at some time.
  /// The offsets of the elements that it touches, as it first does, where they are known. Kept only for checking fixes.
  std::vector<int64_t> footprint;
  std::optional<WorstRequest> conflict;
  std::optional<SoloFill> soloFill;
  std::optional<RepeatedFill> repeatedFill;
  std::optional<Witness> outOfBounds;
  std::optional<Witness> undefinedRead; ///< Of an element that nothing wrote, whose value reaches a result.
  std::optional<SkippedWrite> skippedWrite;
};

/// The executions of one access between two barriers.
struct Stay {
  unsigned access = 0;
  unsigned first = 0, last = 0; ///< Positions among all accesses between the barriers.
  unsigned threads = 0;         ///< The most that take part at once.
};

enum class SingleUse : uint8_t {
  No,
  OwnElement, ///< Each element is read at most once per write, by its writer.
  PlainCopy,  ///< Reading the global source directly would cost no more.
};

struct SharedBuffer {
  SharedDeclaration declaration;
  uint64_t bytes = 0;     ///< 0 for dynamic shared memory of unknown size.
  uint64_t usedBytes = 0; ///< Up to the end of the furthest access whose place is known.
  bool isDead = false;    ///< Written, and never read for a result.
  SingleUse singleUse = SingleUse::No;
  Guesses guessed = 0;                 ///< What any of its accesses rests on.
  std::vector<IssuedRequest> requests; ///< By which a layout is judged. Filled only where it has a conflict.
};

enum class AsyncKind : uint8_t { Copy, BulkLoad, BulkStore, Product };

/// An asynchronous access that another one does not wait for.
struct Unfinished {
  AsyncKind kind = AsyncKind::Copy;
  bool isWaitedFor = false;      ///< By the thread that began it, which tells no other.
  SourcePlace wait;              ///< The wait that does so, or else the last that leaves it pending, if there is one.
  std::optional<unsigned> stage; ///< Of the pipeline, counted from the lowest address.
};

struct Race {
  struct Side {
    unsigned access = 0; ///< Index into `KernelFacts::sharedAccesses`.
    unsigned thread = 0;
    bool isExact = true; ///< False where data picks the element, and any that it picks would race.
  };
  Side first, second; ///< In the order of the simulation.
  int64_t offset = 0;
  bool isWithinWarp = false;
  bool isVolatile = false;
  bool needsData = false;               ///< It shows only where data sends a thread one way, or picks an element.
  bool needsSize = false;               ///< It shows only if a tensor copy is as large as it seems.
  bool isAtOnce = false;                ///< Both sides are one execution of one access.
  bool isInNextPass = false;            ///< The second side comes in a later pass of a loop around both.
  bool spansWarpSync = false;           ///< A `__syncwarp` lies between the two.
  bool spansShuffle = false;            ///< Only a shuffle or a vote keeps the two lanes together.
  bool usesOwnBarriers = false;         ///< The kernel has named barriers or mbarriers.
  std::optional<Unfinished> unfinished; ///< The first side, if it is asynchronous.
  unsigned leader = 0; ///< An access such that a barrier before it cures this race, and others with that leader.
};

/// The state of a named barrier or an mbarrier.
struct BarrierCounts {
  bool isNamed = false;
  int64_t expected = 0, arrived = 0;
  int64_t bytes = 0; ///< That it still expects. Negative if more have come.

  bool hasBegun() const { return arrived || bytes; }
};

struct DivergentBarrier {
  InlinedPlace where;
  unsigned arriving = 0, absent = 0;             ///< Numbers of threads.
  unsigned arrivingThread = 0, absentThread = 0; ///< One of each.
  WhichBlock block = WhichBlock::First;
  std::optional<Detour> detour;
  bool needsData = false; ///< Each thread's own element decides whether it comes. The numbers are then not known.
  std::optional<BarrierCounts> counts; ///< For a wait that never ends, where no thread goes on at all.
};

/// The worst request of one access to global memory.
struct GlobalAccess {
  InlinedPlace where;
  std::string buffer; ///< The parameter or variable, where one names it.
  AccessKind kind = AccessKind::Read;
  unsigned sectors = 0;
  unsigned neededSectors = 0;   ///< For its bytes, and those that the same threads use at once.
  unsigned lines = 0;           ///< Of the cache.
  bool isFilledByBlock = false; ///< Other warps use the rest of its sectors.
  bool walksRow = false;        ///< Each thread goes on to the rest of them in a loop.
  bool isOneField = false;      ///< No thread of the grid ever does.
  /// The bytes between neighbouring lanes, as a number or, where that is a guess, as a formula. Empty if neither tells.
  std::string stride;
  Guesses guessed = 0;
  Work waste;
};

/// A loop in which one thread of the block accumulates elements.
struct SerialSum {
  InlinedPlace where;
  uint64_t elements = 0;
  unsigned thread = 0;
  Guesses guessed = 0;
  Work work;
};

/// An atomic addition that many threads of a block make to one global address.
struct ContendedAtomic {
  InlinedPlace where;
  std::string buffer;
  unsigned threads = 0;
  bool isOfWholeGrid = false;
  bool followsOpenLoop = false; ///< Other work, of which the amount is a guess, may dwarf it.
  Guesses guessed = 0;
  Work waste;
};

/// A thread's own array that a run-time index puts in local memory.
struct LocalArray {
  LocalVariable variable;
  uint64_t bytes = 0;
  InlinedPlace indexedAt;
  Work work;
};

struct KernelFacts {
  const KernelSource *source = nullptr;
  Launch launch;
  Dim3 block;
  unsigned guess = 0; ///< Which guessed values stood in for unknown arguments.

  bool usedGuesses = false;    ///< A guessed argument bore on a branch or an address.
  Guesses possibleStrides = 0; ///< Unknown arguments that scale a global address and bound nothing, and so may be 1.
  Guesses loopBounds = 0;      ///< Unknown arguments that bear on how often a loop runs.
  bool hasNoEffect = false;
  /// It and all `Work` are estimated only if something may be wasted, or if a fix is being checked.
  std::optional<Cost> cost;
  std::map<SourcePlace, Work> workInDouble; ///< By the line. Columns are 0.
  std::vector<LocalVariable> deadVariables; ///< Where dead loops end.
  std::vector<SharedBuffer> buffers;
  std::vector<SharedAccess> sharedAccesses;
  std::vector<GlobalAccess> globalAccesses;
  std::vector<unsigned> writeOnlyParameters; ///< Pointers that the kernel stores through, and uses in no other way.
  std::vector<Race> races;
  std::vector<std::vector<Stay>> intervals; ///< Listed only for the runs of the search.
  std::vector<DivergentBarrier> divergentBarriers;
  std::vector<Misalignment> misalignments;
  std::vector<SerialSum> serialSums;
  std::vector<ContendedAtomic> contendedAtomics;
  std::vector<LocalArray> localArrays;
  GridFacts grid;
  bool isOfGrid = false; ///< Only such a run fills `grid`, and it fills nothing of shared memory.
  std::optional<LaunchFault> launchFault;
  bool mayLeaveBuffer = false; ///< A shared access does, if only on a path that a guess chose.

  /// The lines whose accesses ran, and those that declare a buffer that was used. Columns are 0.
  std::set<SourcePlace> reached;
  /// Shared accesses that did not run, where a guessed value may be the reason. Columns are 0.
  std::set<SourcePlace> unreached;
  std::vector<Gap> gaps;

  const SharedBuffer &bufferOf(const SharedAccess &access) const { return buffers[access.buffer]; }
  /// Whether the block's shape and the template's arguments are the program's own, as an error needs.
  bool isRealLaunch() const { return launch.block && !source->hasGuessedTemplateArguments; }
  /// Whether the race's two accesses, from any run of the kernel, come in its order with no barrier between here, and
  /// enough threads take part to give it a chance.
  bool exercises(const KernelFacts &run, const Race &race) const;
  bool leavesBuffer() const;
  /// Of all shared accesses on the line, in the whole launch. Nothing if the grid or the cost is not known.
  std::optional<double> wavefrontsOf(const SourcePlace &line) const;
  /// One phrase for each guessed input.
  std::vector<std::string> assumptionsIn(Guesses guessed) const;
};

} // namespace cudalint
