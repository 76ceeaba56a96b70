// The record of a simulated run: which threads touched which addresses, between which barriers.
#pragma once

#include "analysis/program/Program.h"
#include "analysis/sim/Premises.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>

#include <memory>
#include <vector>

namespace cudalint {

enum class EventKind : uint8_t {
  BlockStart,
  Access,
  Barrier,
  WarpSync,
  Sync,   ///< A `SyncOp`.
  Arrive, ///< In a schedule: all that its threads have done comes before the end of a phase.
  Wait,   ///< In a schedule: its threads see that a phase has ended.
};

/// How well the size of a tensor copy is known.
enum class Size : uint8_t {
  Known,
  AtMost,  ///< The real one may be smaller.
  Guessed, ///< It may be larger too.
  Unknown, ///< The event has the least size.
};

/// One use of a barrier, from its first arrival to its last.
struct Phase {
  uint32_t barrier = 0; ///< Counted from 1 through the whole schedule.
  uint32_t number = 0;

  auto operator<=>(const Phase &) const = default;
};

enum class Precision : uint8_t {
  Exact,
  Relative, ///< Only the distances between the lanes of each warp are known.
  Unknown,
};

/// How many executions an event stands for. A long loop is stopped early, and one last pass stands for the rest.
enum class LoopExtent : uint8_t {
  Real,     ///< One execution.
  Repeated, ///< Stands for the rest of a loop whose accesses had begun to repeat.
  Shifted,  ///< Stands for the rest of a loop that made the same requests at new addresses.
  Cut,      ///< Stands for the rest of a loop that was stopped while it still did new things.
};

/// The branches that an event lies under.
struct Context {
  /// Guessed inputs that decided a branch leading to the event, except those in `guessedLarge`.
  Taint guessed = 0;
  /// Guessed inputs that only passed a bounds test in every thread, or set a loop's count. Any large value would too.
  Taint guessedLarge = 0;
  Taint unsure = 0;             ///< `kFromPointer` and `kFromStoppedLoop`, where they bore on a branch.
  bool isScattered : 1 = false; ///< Data decides which lanes of a warp are active.
  /// The same as `guessed` and `guessedLarge`, for the index of a block that stands for others which were not run.
  bool isChosenByBlock : 1 = false, isBoundedByBlock : 1 = false;
  bool mayLoseThreads : 1 = false; ///< Other data, inputs or blocks could send some threads another way, and not all.
  /// One of `guessedLarge` bounds an index within the block, so the real value may well leave most threads out.
  bool isCountGuessed : 1 = false;
  /// It lies in the last pass of a loop, after a test of data that may as well have ended the loop.
  bool isPastEnd : 1 = false;
  LoopExtent extent = LoopExtent::Real;
  PremiseId premises = 0;
  uint32_t openTests = 0; ///< A bit for each test that data or a bound which is not known could make fail.
  uint32_t guard = 0;     ///< Equal for accesses with no run-time branch between them.
  uint32_t stretch = 0;   ///< Changes at each fence, and at each pass of a loop that is not unrolled.
  uint32_t pass = 0;      ///< Changes also at each pass of a loop that is partly unrolled.
  uint32_t outerStretch = 0, outerPass = 0; ///< The same two, as they were before the innermost loop.
  uint32_t run = 0;                         ///< Index into `Trace::runs`.

  /// The inputs with which other threads than these might take part.
  Taint doubts() const { return guessed | unsure | (isChosenByBlock ? kFromBlockIndex : 0); }
  /// The inputs with which fewer threads might take part, or none.
  Taint bounds() const { return guessedLarge | (isBoundedByBlock ? kFromBlockIndex : 0); }
};

struct Event {
  EventKind kind = EventKind::Access;
  Precision precision = Precision::Exact;
  SyncOp op = SyncOp::Unknown;
  Size size = Size::Known;
  uint32_t width = 0;    ///< Bytes a thread. Only a bulk copy has more than 16.
  uint8_t alignment = 1; ///< The widest access that may start here, by the source's promise.
  uint8_t tileWarps = 0; ///< At the warp sync that is a tile's barrier, the number of warps in each tile.
  SiteId site = 0;
  ObjectId object = 0;
  ThreadSetId threads = 0; ///< The threads that may take part.
  ThreadSetId certain = 0; ///< Those of them that surely do.
  ThreadSetId given = 0;   ///< Those that surely do if the context's premises hold.
  ThreadSetId absent = 0;  ///< At a barrier, the running threads that surely do not.
  bool isWeak = false;     ///< A warp sync that may order no memory: a shuffle, a vote, or one of unknown lanes.
  bool isShuffle = false;  ///< One of the first two.
  bool isAsync = false;    ///< An access to shared memory that goes on until a wait covers it.
  uint32_t index = 0;      ///< Its place among the simulator's events, also in a schedule.
  Phase phase;
  Context context;
  BlockValue
      offset; ///< From the start of the object. At a warp sync, the mask of lanes. At a `Sync`, the first operand.
  std::optional<BlockValue> stored; ///< With `Detail::Values`. At a `Sync`, the second operand.
  std::optional<BlockValue> source; ///< For a store, the global address that its data came straight from.

  /// The guessed inputs that its address or its path depends on, other than by being large.
  Taint guesses() const { return (offset.taint | context.guessed) & kGuessed; }
  bool isExact() const { return precision == Precision::Exact && context.extent == LoopExtent::Real; }
  bool joinsThreads() const {
    return kind == EventKind::WarpSync || kind == EventKind::Arrive || kind == EventKind::Wait;
  }
  BlockValue operand() const { return stored.value_or(BlockValue()); }
};

/// A time is a position in `Trace::inOrder`.
constexpr uint32_t kNever = ~uint32_t{0};

/// One way in which some threads' part of an asynchronous access ends.
struct Ending {
  ThreadSetId threads = 0;
  uint32_t time = kNever; ///< At which the first thread knows of it.
  Phase phase;            ///< It ends with this phase. With no barrier, each thread waits for its own part at `time`.
};

/// A wait at which all running threads are left standing.
struct Stall {
  SiteId site = 0;
  unsigned thread = 0;
  uint32_t phase = 0;
  bool isGuessed = false; ///< A guess bears on the barrier's counts.
  BarrierCounts counts;
  WhichBlock block = WhichBlock::First;
};

/// The events that bear on shared memory, in an order in which each wait comes after what it waits for. One event of
/// the simulator may be split among its threads.
struct Schedule {
  std::vector<Event> events;
  llvm::DenseMap<uint32_t, llvm::SmallVector<Ending, 1>> endings; ///< By the time of the access.
  uint32_t barriers = 0;
  llvm::SetVector<SiteId> doubtfulWaits; ///< Those that were let pass, as it is not known what they wait for.
  std::optional<Stall> stall;
};

/// The blocks of the grid that are not run, even where the block's index matters.
enum class OtherBlocks : uint8_t {
  None,
  Inner, ///< The first, the last and one between are run. These are taken to settle a bounds test on the index.
  All,   ///< The grid is not known, so only the first is run.
};

/// What became of one of the program's basic blocks.
struct BlockVisit {
  bool wasEntered = false;
  Taint doubts = 0; ///< What its branch depended on, of that which another launch or block may change.
  /// For a loop with a barrier that shared memory in one pass only, the inputs with which it might make more passes.
  Taint doubtsOfOnePass = 0;
  /// For a pipeline that ended before its accesses repeated, the inputs with which it might make more passes.
  Taint doubtsOfCount = 0;
};

/// One execution of a basic block.
struct BlockRun {
  uint32_t block = 0;
  uint8_t warps = 0;
  bool isSolo = false; ///< By a single thread.
  /// The executions that it stands for in an average thread block, given the passes and the blocks that were not run.
  float weight = 1;
};

/// A branch at which known conditions sent threads different ways.
struct Split {
  uint32_t eventsBefore = 0, block = 0;
  ThreadSetId active = 0, taken = 0; ///< All that came, and those that took the first edge.
};

/// A global access at another address than it would have if its index did not wrap.
struct Wrap {
  uint32_t event = 0;
  unsigned thread = 0;
  const llvm::Instruction *arithmetic = nullptr;
  int64_t value = 0;
};

struct Trace {
  Trace(const Program &program, Dim3 block)
      : program(program), block(block), values(block.count()), visits(program.blocks.size()) {}

  const Site &siteOf(const Event &event) const { return program.sites[event.site]; }
  const BlockRun &runOf(const Event &event) const { return runs[event.context.run]; }
  const ThreadSet &threadsOf(const Event &event) const { return values.threadSet(event.threads); }
  int64_t offsetOf(const Event &event, unsigned thread) const {
    return static_cast<int64_t>(values.inThread(event.offset, thread));
  }
  bool isAccess(const Event &event, Space space) const {
    return event.kind == EventKind::Access && objects[event.object].space == space;
  }
  /// Of a global object: a variable's own, or that of its allocation.
  std::optional<uint64_t> sizeOf(ObjectId object) const {
    return objects[object].bytes ? objects[object].bytes : allocations.lookup(object);
  }
  llvm::ArrayRef<Event> inOrder() const { return schedule.events.empty() ? events : schedule.events; }
  uint32_t timeOf(const Event &event) const { return &event - inOrder().data(); }
  llvm::ArrayRef<Ending> endingsOf(const Event &access) const;
  /// The events of each thread block that ran.
  llvm::SmallVector<llvm::ArrayRef<Event>, 3> blocks() const;
  void add(Event event);
  /// Adds the part of one of `events` that some of its threads have. A `phase` makes it an `Arrive` or a `Wait`.
  Event &addToSchedule(const Event &event, const ThreadSet &threads, Phase phase = {});
  bool hasOtherBlocks() const { return otherBlocks != OtherBlocks::None; }
  unsigned warps() const { return (block.count() + kWarpSize - 1) / kWarpSize; }

  const Program &program;
  Dim3 block;
  BlockValues values;
  std::vector<MemoryObject> objects; ///< The kernel's, then the buffers that fields of its parameters point to.
  llvm::DenseMap<unsigned, ThreadValue> arguments; ///< The parameters that are not structs, as given or guessed.
  /// The global objects whose allocation the host code shows, with their sizes.
  llvm::DenseMap<ObjectId, std::optional<uint64_t>> allocations;
  std::vector<Dim3> blockIndices; ///< Of the thread blocks that ran.
  std::vector<Event> events;
  Schedule schedule; ///< Empty where the order of `events` will do.
  std::vector<BlockVisit> visits;
  std::vector<BlockRun> runs;
  std::vector<Split> splits;
  std::vector<Wrap> wraps;
  Premises premises;
  /// Each barrier that a thread skips, or not, by its own element, with the block whose branch tests that.
  llvm::DenseMap<SiteId, uint32_t> skippableBarriers;
  OtherBlocks otherBlocks = OtherBlocks::None;
  const llvm::Instruction *trap = nullptr; ///< The first at which threads stopped.
  Taint steeredBy = 0;                     ///< All that any branch or shared address depended on.
  Taint loopBounds = 0;                    ///< The guessed inputs that the exit of any loop depended on.
  bool ranOutOfSteps = false;
  /// The first barrier that some threads passed while others were still to use shared memory. The order of the events
  /// may then be wrong.
  const llvm::Instruction *irregularBarrier = nullptr;
  llvm::DenseSet<SiteId> undefinedReadsInResults;
};

} // namespace cudalint
