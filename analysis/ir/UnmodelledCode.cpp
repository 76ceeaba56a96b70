#include "analysis/ir/UnmodelledCode.h"

#include "analysis/ptx/Calls.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace cudalint {
namespace {

using namespace llvm;

/// A lock or a flag in shared memory orders accesses in a way that barriers do not show.
bool mayBeLockOrFlag(const Instruction &instruction, const KernelGraph &graph) {
  if (!graph.objects.mayPointTo(memoryOperandsOf(instruction).reads, Space::Shared))
    return false;
  const auto *update = dyn_cast<AtomicRMWInst>(&instruction);
  if (isa<AtomicCmpXchgInst>(instruction) || (update && update->getOperation() == AtomicRMWInst::Xchg))
    return true;
  const Loop *loop = graph.loops.getLoopFor(instruction.getParent());
  return (instruction.isVolatile() || instruction.isAtomic()) && loop && loop->isLoopExiting(instruction.getParent()) &&
         any_of(instruction.users(), [](const User *user) { return isa<CmpInst>(user); });
}

} // namespace

UnmodelledCode findUnmodelledCode(const KernelGraph &graph, const KernelSource &source) {
  UnmodelledCode found;
  for (const Instruction &instruction : instructions(graph.function)) {
    bool maySynchronise = mayBeLockOrFlag(instruction, graph);
    if (const auto *call = dyn_cast<CallBase>(&instruction)) {
      const CallInfo info = classifyCall(*call);
      const Function *callee = call->getCalledFunction();
      const bool isUnseen = info.isUnseenCode || (callee && is_contained(source.undefinedCallees, callee->getName()));
      // A library's declared-only function may be any kind of barrier.
      const bool isLibraryCall =
          info.kind == CallKind::Opaque && info.isEffect && callee && callee->getName().starts_with("_Z");
      maySynchronise |= info.kind == CallKind::OtherSync || isUnseen || isLibraryCall;
      if (isUnseen && !found.unseenCall)
        found.unseenCall = call;
    }
    if (maySynchronise && !found.synchronisation)
      found.synchronisation = &instruction;
  }
  return found;
}

} // namespace cudalint
