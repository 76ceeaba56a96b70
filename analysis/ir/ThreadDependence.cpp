#include "analysis/ir/ThreadDependence.h"

#include "analysis/ptx/Calls.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace cudalint {
namespace {

using namespace llvm;

bool isOwnToEachThread(const CallInfo &call) {
  switch (call.kind) {
  case CallKind::SpecialRegister:
    return is_contained({SpecialRegister::ThreadIndex, SpecialRegister::LaneId, SpecialRegister::LaneMaskBelow},
                        static_cast<SpecialRegister>(call.mode));
  case CallKind::Vote:
  case CallKind::Delay:
  case CallKind::OtherSync:
  case CallKind::Opaque: return true;
  default: return false;
  }
}

} // namespace

ThreadDependence::ThreadDependence(const KernelGraph &graph) {
  DenseSet<const Instruction *> blockWide; // The votes of barriers, whatever each thread puts in.
  for (const Instruction &instruction : instructions(graph.function)) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    const CallInfo info = call ? classifyCall(*call) : CallInfo{CallKind::Pure};
    if (info.kind == CallKind::Barrier)
      blockWide.insert(call);
    else if (isOwnToEachThread(info) || instruction.isAtomic() || instruction.hasMetadata(kMatrixMark))
      varying_.insert(&instruction);
  }
  for (const MemoryObject &object : graph.objects.all())
    if (object.space == Space::Local && object.escape)
      varying_.insert(object.value);

  const ReversePostOrderTraversal<const Function *> order(&graph.function);
  for (size_t before = ~size_t{0}; std::exchange(before, varying_.size()) != varying_.size();)
    for (const BasicBlock *block : order) {
      if (const auto found = graph.controllers.find(block);
          found != graph.controllers.end() && any_of(found->second, [&](const BasicBlock *controller) {
            return isDivergent(*controller) || varies(*controller->getTerminator());
          }))
        varying_.insert(block);
      for (const Instruction &instruction : *block) {
        if (!varies(instruction) && !blockWide.contains(&instruction) && startsToVary(instruction))
          varying_.insert(&instruction);
        // Each thread has its own copy of a local variable. Its address stands for its contents.
        if (const Value *pointer = memoryOperandsOf(instruction).writes;
            pointer && (varies(instruction) || isDivergent(*block)))
          for (const ObjectId id : graph.objects.targetsOf(*pointer))
            if (graph.objects[id].space == Space::Local)
              varying_.insert(graph.objects[id].value);
      }
    }
}

bool ThreadDependence::startsToVary(const Instruction &instruction) const {
  if (any_of(instruction.operand_values(),
             [&](const Value *operand) { return !isa<BasicBlock>(operand) && varies(*operand); }))
    return true;
  const auto *phi = dyn_cast<PHINode>(&instruction);
  return phi && any_of(phi->blocks(),
                       [&](const BasicBlock *from) { return isDivergent(*from) || varies(*from->getTerminator()); });
}

} // namespace cudalint
