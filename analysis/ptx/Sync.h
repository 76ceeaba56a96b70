// The operations by which threads wait for each other and for asynchronous work, other than block and warp barriers.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace llvm {
class CallInst;
class IRBuilderBase;
class Value;
} // namespace llvm

namespace cudalint {

/// Each takes two operands. The first is an mbarrier's address, unless the comment says otherwise.
enum class SyncOp : uint8_t {
  Unknown,           ///< It may wait for anything, and let anything go on.
  Commit,            ///< A `Queue`.
  WaitForGroups,     ///< A `Queue`, and the number of groups that may stay pending.
  Init,              ///< And the count of arrivals.
  Arrive,            ///< And a count.
  Drop,              ///< And a count, which later phases do not wait for either.
  ExpectBytes,       ///< And a number, which is negative for bytes that have come.
  ArriveAfterCopies, ///< And a count. The phase also waits for the thread's earlier `cp.async` copies.
  Issued,            ///< It follows a bulk copy: the mbarrier that it completes on or 0, and its tensor map or 0.
  ArriveAtNamed,     ///< A barrier's number, and its count of threads or 0 for all.
  WaitAtNamed,       ///< A barrier's number.
  WaitForOwn,        ///< For the phase of the thread's last arrival.
  WaitForParity,     ///< And the parity of the phase.
};

constexpr bool isWait(SyncOp op) { return op >= SyncOp::WaitAtNamed; }
constexpr bool isArrival(SyncOp op) { return op >= SyncOp::Arrive && op <= SyncOp::ArriveAtNamed; }
constexpr bool isOfNamedBarrier(SyncOp op) { return op == SyncOp::ArriveAtNamed || op == SyncOp::WaitAtNamed; }

/// The kinds of asynchronous access, each of which is waited for in its own way.
enum class Queue : uint8_t { Copies, BulkStores, Products, BulkLoads };

/// The barrier of a cluster acts as a named one after the sixteen real ones.
constexpr unsigned kClusterBarrier = 16;

/// The function that stands for them all. It takes the `SyncOp` and its operands, and says whether a wait is over.
constexpr llvm::StringLiteral kSync = "cudalint.sync";

/// An operand is an integer or a pointer, or null for 0.
llvm::CallInst *emitSync(llvm::IRBuilderBase &ir, SyncOp op, llvm::Value *first = nullptr,
                         llvm::Value *second = nullptr);
llvm::CallInst *emitSync(llvm::IRBuilderBase &ir, SyncOp op, Queue queue, llvm::Value *second = nullptr);

} // namespace cudalint
