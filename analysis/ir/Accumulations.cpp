#include "analysis/ir/Accumulations.h"

#include "analysis/ir/Recurrence.h"
#include "analysis/ptx/Calls.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cudalint {
namespace {

using namespace llvm;

bool isVisible(const Value *pointer, const KernelGraph &graph) {
  return graph.objects.mayPointTo(pointer, Space::Shared) || graph.objects.mayPointTo(pointer, Space::Global);
}

/// Whether the user folds something into the running value.
bool folds(const Use &running) {
  const auto *step = cast<Instruction>(running.getUser());
  if (const auto *call = dyn_cast<CallBase>(step))
    return call->getIntrinsicID() == Intrinsic::fmuladd
               ? running.getOperandNo() == 2
               : is_contained({Operation::SMin, Operation::SMax, Operation::UMin, Operation::UMax, Operation::FMin,
                               Operation::FMax},
                              classifyCall(*call).operation);
  return isa<CmpInst>(step) || is_contained({Instruction::Add, Instruction::FAdd}, step->getOpcode());
}

/// A load in the loop, at an address that moves, from which the value is computed.
const Instruction *elementIn(const Instruction &value, const Loop &loop, const KernelGraph &graph) {
  SmallSetVector<const Value *, 8> inputs;
  inputs.insert(&value);
  for (size_t next = 0; next < inputs.size(); ++next) {
    const auto *input = dyn_cast<Instruction>(inputs[next]);
    if (!input || !loop.contains(input) || (isa<PHINode>(input) && input->getParent() == loop.getHeader()))
      continue;
    if (const Value *pointer = memoryOperandsOf(*input).reads;
        isVisible(pointer, graph) && !isInvariant(*pointer, loop))
      return input;
    inputs.insert_range(input->operand_values());
  }
  return nullptr;
}

/// `running` is a phi, or a load of the sum so far. Nothing in the loop may use it but to fold more into it.
std::optional<Accumulation> accumulationInto(const Instruction &running, const Loop &loop, const KernelGraph &graph) {
  std::optional<Accumulation> found;
  SmallSetVector<const Instruction *, 8> chain;
  chain.insert(&running);
  for (size_t next = 0; next < chain.size(); ++next)
    for (const Use &use : chain[next]->uses()) {
      const auto *user = cast<Instruction>(use.getUser());
      if (!loop.contains(user) || (isa<StoreInst>(user) && use.getOperandNo() == 0))
        continue;
      const bool passesOn = isa<PHINode, SelectInst, FreezeInst, FPExtInst, FPTruncInst>(user);
      if (!passesOn && (!folds(use) || (isa<CmpInst>(user) && loop.isLoopExiting(user->getParent()))))
        return std::nullopt;
      if (const Instruction *element = passesOn || found ? nullptr : elementIn(*user, loop, graph))
        found = {user, element};
      if (!isa<CmpInst>(user))
        chain.insert(user);
    }
  const auto isKept = [&](const Instruction *each) {
    return any_of(each->users(), [&](const User *user) {
      return isa<PHINode>(running) ? user == &running
                                   : isa<StoreInst>(user) && user->getOperand(1) == running.getOperand(0);
    });
  };
  return any_of(chain, isKept) ? found : std::nullopt;
}

} // namespace

std::optional<Accumulation> accumulationOf(const Loop &loop, const KernelGraph &graph) {
  SmallVector<const Instruction *> running(make_pointer_range(loop.getHeader()->phis()));
  for (const BasicBlock *block : loop.blocks())
    for (const Instruction &instruction : *block)
      if (const MemoryOperands operands = memoryOperandsOf(instruction);
          isVisible(operands.writes, graph) && !isInvariant(*operands.writes, loop))
        return std::nullopt;
      else if (isa<LoadInst>(instruction) && isInvariant(*operands.reads, loop))
        running.push_back(&instruction);
  for (const Instruction *each : running)
    if (const std::optional<Accumulation> found = accumulationInto(*each, loop, graph))
      return found;
  return std::nullopt;
}

} // namespace cudalint
