// A kernel in the form that the simulator runs: only the steps that decide addresses, in an order that reconverges.
#pragma once

#include "analysis/ir/CompilerModel.h"
#include "analysis/ir/Liveness.h"
#include "analysis/ir/ThreadDependence.h"
#include "analysis/ir/UnmodelledCode.h"
#include "analysis/ptx/Sync.h"
#include "analysis/values/BlockValues.h"
#include "core/KernelFacts.h"

#include <llvm/IR/Instructions.h>

#include <vector>

namespace cudalint {

/// A register. A struct or vector takes one for each of its scalars, in a row.
using Slot = uint32_t;
constexpr Slot kNoSlot = ~Slot{0};

using SiteId = uint32_t;

/// One scalar of a loaded or stored value.
struct Leaf {
  uint32_t offset = 0;
  uint32_t bytes = 0;
  llvm::Type *type = nullptr;
};
llvm::SmallVector<Leaf, 1> leavesOf(llvm::Type *type, const llvm::DataLayout &layout, size_t limit);
/// The limit for a parameter, and for an element of a buffer. Each byte of a tensor map's padding counts.
constexpr size_t kMostFields = 4096;

/// A synchronisation, a trap, or one side of an instruction that touches memory: a copy has two.
struct Site {
  const llvm::Instruction *instruction = nullptr;
  AccessKind kind = AccessKind::Read;
  llvm::ArrayRef<ObjectId> targets;
  llvm::SmallVector<Leaf, 1> leaves; ///< Empty for copies and fills.
  uint32_t bytes = 0;                ///< 0 for copies and fills.
  uint8_t alignment = 1;             ///< That the source promises, up to 16.
  uint8_t provableAlignment = 1;
  /// For a read that may copy structs whole: the size of the aligned pieces that may end in padding. Otherwise 0.
  uint16_t paddedBytes = 0;
  /// The register with the pointer that the address is an offset from. It tells the object, however large the offset.
  Slot origin = kNoSlot;
  bool isRecorded = false; ///< The compiler keeps it, and it may touch shared or global memory.
  bool isVolatile = false;
  bool isPtx = false;
  bool isMatrix = false;
  bool isAsync = false;
  bool isUnbanked = false;
  bool isBulk = false;
  bool isDescribed = false;
  bool mayReadLess = false;
  bool mayWait = false; ///< For a lock or a flag.
  bool isAlignedBarrier = false;
  bool isDivergentBarrier = false; ///< Only a simulation can tell whether all that it waits for comes.
  bool storesUniformValue = false; ///< The threads that run it together store the same value.
  bool isFixedInLoop = false; ///< The innermost loop around it is not fully unrolled, and does not move its address.

  bool onlyReads() const { return kind == AccessKind::Read || llvm::isa<llvm::LoadInst>(instruction); }
  /// Of an asynchronous access.
  Queue queue() const {
    return isDescribed ? Queue::Products : !isBulk ? Queue::Copies : onlyReads() ? Queue::BulkStores : Queue::BulkLoads;
  }
};

enum class StepKind : uint8_t {
  Compute,         ///< out = operation(a, b)
  Move,            ///< out = a
  Select,          ///< out = a ? b : c
  SpecialRegister, ///< out = the register `mode`, along `axis`
  Unknown,         ///< out = a new unknown in each thread
  Choose,          ///< out = a - `mode`, if out is data and a is known
  Shuffle,         ///< out = a from the lane that b and c name, if it is one of the members
  Vote,            ///< out = a reduced over the members
  Barrier,         ///< out, if any, = a reduced over the block
  WarpSync,        ///< of the members, as the `SyncMode` in `mode` says
  Sync,            ///< the `SyncOp` in `mode`, on a and b
  Fence,
  Trap,
  Load,   ///< out, if any, = *a
  Store,  ///< *a = b, if any; c, if any, is the global address that b came straight from
  Atomic, ///< out, if any, = the old *a; *a = operation(*a, b)
  Copy,   ///< c bytes from b, at `site + 1`, to a
  Fill,   ///< c bytes of b to a
};

struct Step {
  StepKind kind = StepKind::Compute;
  Operation operation = Operation::Opaque;
  uint8_t width = 64;
  uint8_t mode = 0;
  uint8_t axis = 0;
  bool movesData = false; ///< For a copy or fill: something depends on the bytes.
  Slot out = kNoSlot, a = kNoSlot, b = kNoSlot, c = kNoSlot;
  Slot members = kNoSlot; ///< A mask of lanes, or the number of warps in a tile.
  SiteId site = 0;
};

struct Edge {
  uint32_t target = 0;
  ThreadValue when = 0;                     ///< The value of the condition that takes it. The last edge is the default.
  bool leadsToTrap = false;                 ///< It leads straight to a trap.
  std::vector<std::pair<Slot, Slot>> moves; ///< To each phi of the target, from its incoming value.
};

struct Leap {
  uint32_t test = 0;           ///< The block that ends the loop.
  std::vector<uint8_t> widths; ///< Of the carried values.
};

struct ProgramBlock {
  const llvm::BasicBlock *source = nullptr;
  std::vector<Step> steps;
  std::vector<Edge> edges;
  Slot condition = kNoSlot;
  Slot left = kNoSlot, right = kNoSlot; ///< The integers that the condition compares, if it does.
  uint32_t rejoin = 0;                  ///< Where all the edges meet again, or the number of blocks.
  uint32_t dominator = 0;               ///< The immediate one.
  bool isResolvedAtCompileTime = false; ///< No branch is left between unrolled copies of the code.
  bool conditionVaries = false;         ///< Unrolled copies of the branch test different things.
  bool maySplitThreads = false;         ///< The condition can differ between threads.

  uint32_t loopEnd = 0; ///< In a loop's header, one past its last block. A loop's blocks are contiguous.
  Unrolling unrolling = Unrolling::Full;
  LoopCount count;
  std::vector<Slot> carried; ///< In a loop's header, its phis.
  /// Set in the header of a loop whose middle passes can be skipped, as all that it carries advances by fixed steps.
  std::optional<Leap> leap;
};

enum class Detail : uint8_t {
  Addresses, ///< Compute only what addresses and branches need.
  Values,    ///< Also compute what is stored, and follow undefined values.
  Grid,      ///< Compute only what global addresses and warps' masks need, and skip the middle of long loops.
};

struct Program {
  Detail detail = Detail::Addresses;
  std::vector<ProgramBlock> blocks;
  std::vector<Site> sites;
  std::vector<BlockValue> registers; ///< With the constants in place.
  std::vector<Slot> parameters;
  std::vector<bool> tracksContents; ///< By object.
  /// With `Detail::Grid`: for each part of a global address, a register with what it would be if no index wrapped.
  llvm::DenseMap<const llvm::Value *, Slot> wide;
  /// Threads may wait for others that the simulator runs later, so a load may be run before its store.
  bool waitsOutOfStep = false;
};

Program buildProgram(const KernelGraph &graph, const Liveness &liveness, const CompilerModel &compiler,
                     const ThreadDependence &threads, const UnmodelledCode &unmodelled, Detail detail);

} // namespace cudalint
