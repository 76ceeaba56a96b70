// Lowers mbarriers, bulk copies and the groups of asynchronous work.
#include "analysis/ptx/Sync.h"

#include "analysis/ptx/Calls.h"
#include "analysis/ptx/Emitter.h"
#include "analysis/ptx/Lowerings.h"

#include <llvm/IR/Module.h>

namespace cudalint {

using namespace llvm;

CallInst *emitSync(IRBuilderBase &ir, SyncOp op, Value *first, Value *second) {
  Type *word = ir.getInt64Ty();
  const auto widened = [&](Value *operand) {
    return !operand                            ? ir.getInt64(0)
           : operand->getType()->isPointerTy() ? ir.CreatePtrToInt(operand, word)
                                               : ir.CreateSExt(operand, word);
  };
  const FunctionCallee sync =
      ir.GetInsertBlock()->getModule()->getOrInsertFunction(kSync, ir.getInt1Ty(), ir.getInt8Ty(), word, word);
  return ir.CreateCall(sync, {ir.getInt8(static_cast<uint8_t>(op)), widened(first), widened(second)});
}

CallInst *emitSync(IRBuilderBase &ir, SyncOp op, Queue queue, Value *second) {
  return emitSync(ir, op, ir.getInt32(static_cast<uint32_t>(queue)), second);
}

namespace ptx {
namespace {

constexpr Align kBarrierAlignment = Align::Constant<8>(), kBulkAlignment = Align::Constant<16>();

/// Makes the barrier's word a shared access, so that one which is used before its `init` is seen is a race.
Value *touchBarrier(Emitter &ir, const Operand &operand, Value *initialCount = nullptr) {
  Value *barrier = ir.address(operand, true);
  if (initialCount) {
    mark(*ir.CreateAlignedStore(ir.CreateZExt(initialCount, ir.getInt64Ty()), barrier, kBarrierAlignment),
         {kPtxMark, kUnbankedMark});
  } else {
    LoadInst *load = ir.CreateAlignedLoad(ir.getInt64Ty(), barrier, kBarrierAlignment);
    load->setAtomic(AtomicOrdering::Monotonic);
    mark(*load, {kPtxMark, kUnbankedMark});
  }
  return barrier;
}

/// The address in `[map, {x, y}]`.
Value *tensorMapOf(Emitter &ir, Operand operand) {
  operand.parts.resize(std::min<size_t>(operand.parts.size(), 1));
  return ir.address(operand, false);
}

} // namespace

bool lowerGroup(Emitter &ir, const Statement &statement) {
  const Queue queue = statement.name() == "wgmma" ? Queue::Products
                      : statement.has("bulk")     ? Queue::BulkStores
                                                  : Queue::Copies;
  if (statement.operands.size() != (statement.has("wait_group") ? 1U : 0U))
    return false;
  if (!statement.has("wait_group"))
    emitSync(ir, SyncOp::Commit, queue);
  if (!statement.has("commit_group"))
    emitSync(ir, SyncOp::WaitForGroups, queue,
             statement.operands.empty() ? nullptr : ir.readWord(statement.operands[0]));
  return true;
}

bool lowerBarrierUpdate(Emitter &ir, const Statement &statement) {
  const ArrayRef<Operand> operands = statement.operands;
  if (statement.has("inval"))
    return true;
  if (operands.size() != 2)
    return false;
  Value *number = ir.readWord(operands[1]);
  if (statement.has("init"))
    emitSync(ir, SyncOp::Init, touchBarrier(ir, operands[0], number), number);
  else
    emitSync(ir, SyncOp::ExpectBytes, touchBarrier(ir, operands[0]),
             statement.has("complete_tx") ? ir.CreateNeg(number) : number);
  return true;
}

/// The token that an arrival returns is not needed, since a wait on it is one for the thread's last arrival.
bool lowerArrival(Emitter &ir, const Statement &statement) {
  const ArrayRef<Operand> operands = statement.operands;
  if (statement.name() == "cp" && operands.size() == 1)
    return emitSync(ir, SyncOp::ArriveAfterCopies, touchBarrier(ir, operands[0]),
                    ir.getInt32(statement.has("noinc") ? 1 : 0)) != nullptr;
  if (operands.size() != 2 && operands.size() != 3)
    return false;
  Value *barrier = touchBarrier(ir, operands[1]);
  Value *count = operands.size() == 3 ? ir.readWord(operands[2]) : ir.getInt32(1);
  if (statement.has("expect_tx"))
    emitSync(ir, SyncOp::ExpectBytes, barrier, std::exchange(count, ir.getInt32(1)));
  emitSync(ir, statement.has("arrive_drop") ? SyncOp::Drop : SyncOp::Arrive, barrier, count);
  ir.write(operands[0], ir.CreateFreeze(PoisonValue::get(ir.getInt64Ty())));
  return true;
}

bool lowerBarrierTest(Emitter &ir, const Statement &statement) {
  const ArrayRef<Operand> operands = statement.operands;
  if (operands.size() < 3)
    return false;
  Value *barrier = touchBarrier(ir, operands[1]);
  ir.write(operands[0], statement.has("parity") ? emitSync(ir, SyncOp::WaitForParity, barrier, ir.readWord(operands[2]))
                                                : emitSync(ir, SyncOp::WaitForOwn, barrier));
  return true;
}

/// Only copies between global memory and the block's own. One of a tensor gets the least size, until more is known.
bool lowerBulkCopy(Emitter &ir, const Statement &statement) {
  const ArrayRef<Operand> operands = statement.operands;
  const bool isStore = statement.has("bulk_group"), isTensor = statement.has("tensor");
  const size_t barrier = isTensor ? 2 : 3;
  if (!statement.has("global") || statement.has("multicast::cluster") || statement.has("cta_group::2") ||
      operands.size() < barrier + (isStore ? 0 : 1))
    return false;
  const Operand &far = operands[isStore ? 0 : 1];
  Value *shared = ir.address(operands[isStore ? 1 : 0], true);
  Value *global = isTensor ? ConstantPointerNull::get(ir.getPtrTy()) : ir.address(far, false);
  Value *bytes = isTensor ? ir.getInt32(kBulkAlignment.value()) : ir.readWord(operands[2]);
  Value *signal = isStore ? nullptr : touchBarrier(ir, operands[barrier]);
  mark(*ir.CreateMemCpy(isStore ? global : shared, kBulkAlignment, isStore ? shared : global, kBulkAlignment, bytes),
       {kPtxMark, kAsyncMark, kUnbankedMark, kBulkMark});
  emitSync(ir, SyncOp::Issued, signal, isTensor ? tensorMapOf(ir, far) : nullptr);
  return true;
}

} // namespace ptx
} // namespace cudalint
