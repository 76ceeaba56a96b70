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
    const auto note = [&](const Instruction *&first) { first = first ? first : &instruction; };
    if (mayBeLockOrFlag(instruction, graph))
      note(found.lockOrFlag);
    const auto *call = dyn_cast<CallBase>(&instruction);
    if (!call)
      continue;
    const CallInfo info = classifyCall(*call);
    const Function *callee = call->getCalledFunction();
    if (info.isUnseenCode || (callee && is_contained(source.undefinedCallees, callee->getName())))
      note(found.unseenCall);
    else if (info.kind == CallKind::OtherSync)
      note(found.barrier);
    else if (info.kind == CallKind::Opaque && info.isEffect && callee && callee->getName().starts_with("_Z"))
      note(found.libraryCall);
  }
  return found;
}

} // namespace cudalint
