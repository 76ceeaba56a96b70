#include "analysis/ir/Waits.h"

#include "analysis/ir/MemoryObjects.h"
#include "analysis/ir/Recurrence.h"
#include "analysis/ptx/Calls.h"
#include "analysis/ptx/Sync.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cudalint {
namespace {

using namespace llvm;

/// `name` lacks its prefix. False for an intrinsic of another kind.
bool emitFor(StringRef name, IntrinsicInst &call) {
  IRBuilder<> ir(&call);
  const auto argument = [&](unsigned index) { return index < call.arg_size() ? call.getArgOperand(index) : nullptr; };
  if (name.consume_front("barrier.")) {
    const bool isOfCluster = name.consume_front("cluster.");
    if (!isOfCluster && (!name.consume_front("cta.") || name.starts_with("red")))
      return false;
    Value *number = isOfCluster ? ir.getInt32(kClusterBarrier) : argument(0);
    if (!name.starts_with("wait"))
      emitSync(ir, SyncOp::ArriveAtNamed, number, argument(1));
    if (!name.starts_with("arrive"))
      emitSync(ir, SyncOp::WaitAtNamed, number);
    return true;
  }
  if (!is_contained({"cp.async.commit.group", "cp.async.wait.group", "cp.async.wait.all"}, name))
    return false;
  if (!name.ends_with("wait.group"))
    emitSync(ir, SyncOp::Commit, Queue::Copies);
  if (name.contains("wait"))
    emitSync(ir, SyncOp::WaitForGroups, Queue::Copies, argument(0));
  return true;
}

bool isSync(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->getCalledFunction() && call->getCalledFunction()->getName() == kSync;
}

bool isPolled(const CallInst &test, const LoopInfo &loops) {
  const Loop *loop = loops.getLoopFor(test.getParent());
  return loop && all_of(test.args(), [&](const Value *operand) { return isInvariant(*operand, *loop); }) &&
         all_of(loop->blocks(), [&](const BasicBlock *block) {
           return none_of(*block, [&](const Instruction &each) { return &each != &test && isSync(each); });
         });
}

/// Those of the kernel's own, to other memory than its local variables.
size_t countAccesses(const Function &kernel) {
  return count_if(instructions(kernel), [](const Instruction &instruction) {
    const MemoryOperands operands = memoryOperandsOf(instruction);
    const Value *pointer = operands.writes ? operands.writes : operands.reads;
    return pointer && !isa<AllocaInst>(getUnderlyingObject(pointer)) &&
           !(instruction.isAtomic() && instruction.hasMetadata(kUnbankedMark));
  });
}

} // namespace

void replaceSyncIntrinsics(Function &kernel) {
  for (Instruction &instruction : make_early_inc_range(instructions(kernel)))
    if (auto *call = dyn_cast<IntrinsicInst>(&instruction); call && call->getType()->isVoidTy())
      if (StringRef name = call->getCalledFunction()->getName();
          name.consume_front("llvm.nvvm.") && classifyCall(*call).kind != CallKind::Barrier && emitFor(name, *call))
        call->eraseFromParent();
}

void resolvePolling(Function &kernel, function_ref<void()> fold) {
  SmallVector<CallInst *> tests;
  for (Instruction &instruction : instructions(kernel))
    if (isSync(instruction) && !instruction.use_empty())
      tests.push_back(cast<CallInst>(&instruction));
  if (tests.empty())
    return;
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  const size_t accesses = countAccesses(kernel);
  const DebugLoc place = tests[0]->getDebugLoc();
  SmallVector<CallInst *> single;
  for (CallInst *test : tests) {
    const bool waits = isPolled(*test, loops);
    test->replaceAllUsesWith(ConstantInt::getBool(test->getContext(), waits));
    if (!waits)
      single.push_back(test);
  }
  for (CallInst *test : single)
    test->eraseFromParent();
  fold();
  // The other outcome of some test led to accesses, which are now gone.
  if (countAccesses(kernel) < accesses) {
    IRBuilder<> ir(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    emitSync(ir, SyncOp::Unknown)->setDebugLoc(place);
  }
}

} // namespace cudalint
