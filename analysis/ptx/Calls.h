// Says what a call that survives inlining does: an intrinsic, a library function or inline assembly.
#pragma once

#include "analysis/values/ThreadValue.h"

#include <llvm/ADT/StringRef.h>

namespace llvm {
class CallBase;
class Instruction;
class Value;
} // namespace llvm

namespace cudalint {

/// Metadata on loads, stores and copies that stand for a PTX instruction.
constexpr llvm::StringLiteral kPtxMark = "cudalint.ptx"; ///< Issued as written: never merged or removed.
constexpr llvm::StringLiteral kMatrixMark =
    "cudalint.matrix";                                       ///< A warp makes it together, as with `ldmatrix` or wmma.
constexpr llvm::StringLiteral kAsyncMark = "cudalint.async"; ///< It goes on until a wait covers it.
constexpr llvm::StringLiteral kUnbankedMark = "cudalint.unbanked"; ///< Its conflicts are not counted.
constexpr llvm::StringLiteral kBulkMark = "cudalint.bulk";         ///< One thread copies a whole range.
constexpr llvm::StringLiteral kDescribedMark =
    "cudalint.described";                                        ///< By wgmma, whose address lacks the object's own.
constexpr llvm::StringLiteral kPartialMark = "cudalint.partial"; ///< A copy that may read less than it writes.
void mark(llvm::Instruction &access, std::initializer_list<llvm::StringRef> marks);

/// The function that stands for the barrier of a tile of several warps. It takes their number.
constexpr llvm::StringLiteral kTileSync = "__cudalint_tile_sync";

enum class SpecialRegister : uint8_t { ThreadIndex, BlockSize, BlockIndex, GridSize, LaneId, WarpSize, LaneMaskBelow };
enum class ShuffleMode : uint8_t { Index, Up, Down, Butterfly };
enum class VoteMode : uint8_t { Ballot, Any, All, Count, ActiveMask, Match, Other };
enum class SyncMode : uint8_t {
  Warp,    ///< `__syncwarp`.
  Tile,    ///< `kTileSync`.
  Shuffle, ///< A shuffle or a vote, which brings lanes together but orders no memory.
};

enum class CallKind : uint8_t {
  Ignored, ///< A hint with no meaning at run time.
  Pure,    ///< A function of its operands alone.
  SpecialRegister,
  Barrier, ///< `__syncthreads` and its voting forms.
  WarpSync,
  Shuffle,
  Vote,  ///< Also the other warp-wide reductions.
  Copy,  ///< `memcpy` and `memmove`.
  Fill,  ///< `memset`.
  Delay, ///< Reads a clock, or sleeps.
  Trap,
  Fence,     ///< Orders memory accesses.
  Sync,      ///< `kSync`.
  OtherSync, ///< Synchronisation that is not modelled, such as that with other blocks.
  Opaque,    ///< May do anything with the memory it is given.
};

struct CallInfo {
  CallKind kind = CallKind::Opaque;
  Operation operation = Operation::Opaque; ///< For `Pure`.
  uint8_t mode = 0;                        ///< A `SpecialRegister`, `ShuffleMode`, `VoteMode`, `SyncMode` or `SyncOp`.
  uint8_t axis = 0;
  bool isEffect = false;        ///< The compiler must keep it, and it can be seen from outside the kernel.
  bool exposesPointers = false; ///< It may read or write through its operands.
  bool isUnseenCode = false;    ///< A function whose body could hold anything, shared memory and barriers too.
  bool isAligned = false;       ///< A barrier that all threads must reach at this very instruction.
  /// For a warp sync, a shuffle or a vote: the argument that says which threads take part, if there is one.
  const llvm::Value *members = nullptr;
};

CallInfo classifyCall(const llvm::CallBase &call);

} // namespace cudalint
