#include "analysis/ir/UnmodelledCode.h"

#include "analysis/ir/Recurrence.h"
#include "analysis/ptx/Calls.h"
#include "analysis/ptx/Sync.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace cudalint {
namespace {

using namespace llvm;

/// All that is computed from the value, with the branches and the accesses that use any of it.
SmallVector<const Instruction *, 8> usersOf(const Instruction &value) {
  SmallSetVector<const Instruction *, 8> reached;
  reached.insert(&value);
  for (size_t next = 0; next < reached.size(); ++next)
    for (const User *user : reached[next]->users())
      reached.insert(cast<Instruction>(user));
  return reached.takeVector();
}

SmallVector<const Instruction *> branchesOn(const Instruction &value) {
  return filter_to_vector(usersOf(value), [](const Instruction *user) { return user->isTerminator(); });
}

bool writesMemory(const Loop &loop, const KernelGraph &graph) {
  return any_of(loop.blocks(), [&](const BasicBlock *block) {
    return any_of(*block, [&](const Instruction &instruction) {
      const Value *pointer = memoryOperandsOf(instruction).writes;
      return graph.objects.mayPointTo(pointer, Space::Shared) || graph.objects.mayPointTo(pointer, Space::Global);
    });
  });
}

/// Whether the read is repeated until another thread has changed the memory. A loop that retries an update, or takes
/// tickets, does not wait, and one with a block barrier has no need to.
bool isPolling(const Instruction &read, const KernelGraph &graph, bool hasFence) {
  const Loop *inner = graph.loops.getLoopFor(read.getParent());
  if (!inner || !(read.isVolatile() || read.isAtomic()))
    return false;
  // A ticket picks the work to do.
  if (isa<AtomicRMWInst>(read) && any_of(usersOf(read), [&](const Instruction *user) {
        return isa<GetElementPtrInst>(user) && inner->contains(user);
      }))
    return false;
  const SmallVector<const Instruction *> branches = branchesOn(read);
  for (const Loop *loop = inner; loop && !hasBarrier(*loop); loop = loop->getParentLoop()) {
    if (isa<AtomicCmpXchgInst>(read) && !isInvariant(*read.getOperand(1), *loop))
      return false;
    // With no fence, a volatile read in a loop that does work is only a read.
    if (!hasFence && !read.isAtomic() && writesMemory(*loop, graph))
      return false;
    // A loop around the read's own may scan several flags in each pass.
    if (loop == inner && !isInvariant(*memoryOperandsOf(read).reads, *loop))
      continue;
    // The branch may also set a variable that ends the loop later.
    const auto endsLoop = [&](const Instruction *branch) {
      const BasicBlock *join = graph.postDominators[branch->getParent()]->getIDom()->getBlock();
      const auto isExit = [&](const Instruction *each) {
        return loop->contains(each) && loop->isLoopExiting(each->getParent());
      };
      return isExit(branch) || (join && loop->contains(join) && any_of(join->phis(), [&](const PHINode &phi) {
                                  return any_of(branchesOn(phi), isExit);
                                }));
    };
    if (any_of(branches, endsLoop))
      return true;
  }
  return false;
}

/// A lock or a flag in shared memory orders accesses in a way that barriers do not show.
bool mayBeLockOrFlag(const Instruction &read, const KernelGraph &graph, bool hasFence) {
  const auto *update = dyn_cast<AtomicRMWInst>(&read);
  const bool mayTakeLock = isa<AtomicCmpXchgInst>(read) || (update && update->getOperation() == AtomicRMWInst::Xchg);
  return isPolling(read, graph, hasFence) ||
         ((mayTakeLock || (hasFence && read.isVolatile())) && !branchesOn(read).empty());
}

} // namespace

UnmodelledCode findUnmodelledCode(const KernelGraph &graph, const KernelSource &source) {
  const bool hasFence = any_of(instructions(graph.function), [](const Instruction &instruction) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    return isa<FenceInst>(instruction) || (call && classifyCall(*call).kind == CallKind::Fence);
  });
  UnmodelledCode found;
  for (const Instruction &instruction : instructions(graph.function)) {
    const auto note = [&](const Instruction *&first) {
      first = first ? first : &instruction;
      found.waits.insert(&instruction);
    };
    const Value *read = memoryOperandsOf(instruction).reads;
    const bool isSharedFlag =
        graph.objects.mayPointTo(read, Space::Shared) && mayBeLockOrFlag(instruction, graph, hasFence);
    found.hasSharedFlag |= isSharedFlag;
    found.mayHandOver |= read && (hasFence ? instruction.isAtomic() || instruction.isVolatile()
                                           : instruction.isAtomic() &&
                                                 (isa<LoadInst>(instruction) || instruction.hasMetadata(kPtxMark)));
    if (isSharedFlag || (graph.objects.mayPointTo(read, Space::Global) && isPolling(instruction, graph, hasFence)))
      found.waits.insert(&instruction);
    const auto *call = dyn_cast<CallBase>(&instruction);
    if (!call)
      continue;
    const CallInfo info = classifyCall(*call);
    const Function *callee = call->getCalledFunction();
    if (info.isUnseenCode || (callee && is_contained(source.undefinedCallees, callee->getName())))
      note(found.unseenCall);
    else if (info.kind == CallKind::OtherSync ||
             (info.kind == CallKind::Sync && static_cast<SyncOp>(info.mode) == SyncOp::Unknown))
      note(found.barrier);
    else if (info.kind == CallKind::Opaque && info.isEffect && callee && callee->getName().starts_with("_Z"))
      note(found.libraryCall);
  }
  return found;
}

} // namespace cudalint
