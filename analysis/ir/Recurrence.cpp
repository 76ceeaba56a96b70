#include "analysis/ir/Recurrence.h"

#include "analysis/ptx/Calls.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>

namespace cudalint {
namespace {

using namespace llvm;

/// A counter or pointer that only ever advances by fixed steps, perhaps in inner loops too.
bool isCounter(const PHINode &phi, const Loop &loop, const LoopInfo &loops) {
  SetVector<const Value *> chain;
  chain.insert(phi.getIncomingValueForBlock(loop.getLoopLatch()));
  for (size_t next = 0; next < chain.size(); ++next) {
    const auto *step = dyn_cast<Instruction>(chain[next]);
    if (step == &phi)
      continue;
    if (!step || !loop.contains(step))
      return false;
    if (isa<PHINode>(step) && (loops.isLoopHeader(step->getParent()) || step->getNumOperands() == 1)) {
      chain.insert_range(step->operand_values());
      continue;
    }
    const bool advances = isa<GetElementPtrInst, TruncInst, ZExtInst, SExtInst, FreezeInst>(step) ||
                          step->getOpcode() == Instruction::Add || step->getOpcode() == Instruction::Sub;
    if (!advances ||
        !all_of(drop_begin(step->operand_values()), [&](const Value *by) { return isInvariant(*by, loop); }))
      return false;
    chain.insert(step->getOperand(0));
  }
  return true;
}

class Search {
public:
  Search(const KernelGraph &graph, const Instruction &store, const Loop &nest)
      : graph_(graph), store_(store), nest_(nest) {}

  bool findsRecurrence() {
    need(&store_);
    for (size_t next = 0; next < needed_.size(); ++next) // NOLINT(modernize-loop-convert): it grows.
      if (carriesState(*needed_[next]))
        return true;
    return false;
  }

private:
  void need(const Value *value) {
    if (const auto *instruction = dyn_cast<Instruction>(value); instruction && nest_.contains(instruction))
      needed_.insert(instruction);
  }

  /// Whether a loop around the store ends on data that it reads as it goes.
  bool endsOnData(const Instruction &branch) const {
    const Loop &loop = *graph_.loops.getLoopFor(branch.getParent());
    if (!loop.contains(&store_) || !loop.isLoopExiting(branch.getParent()))
      return false;
    SetVector<const Value *> inputs;
    inputs.insert(branch.getOperand(0));
    for (size_t next = 0; next < inputs.size(); ++next)
      if (const auto *input = dyn_cast<Instruction>(inputs[next]); input && !isInvariant(*input, loop)) {
        if (isa<LoadInst>(input))
          return true;
        inputs.insert_range(input->operand_values());
      }
    return false;
  }

  bool carriesState(const Instruction &instruction) {
    for (const Value *operand : instruction.operand_values())
      need(operand);
    for (const BasicBlock *controller : graph_.controllers.lookup(instruction.getParent()))
      need(controller->getTerminator());
    if (instruction.isTerminator())
      return instruction.getNumSuccessors() > 1 && endsOnData(instruction);
    if (const auto *phi = dyn_cast<PHINode>(&instruction)) {
      for (const BasicBlock *from : phi->blocks())
        need(from->getTerminator());
      const Loop &loop = *graph_.loops.getLoopFor(phi->getParent());
      return loop.getHeader() == phi->getParent() && loop.contains(&store_) && !isCounter(*phi, loop, graph_.loops);
    }
    if (const auto *call = dyn_cast<CallBase>(&instruction); call && classifyCall(*call).isEffect)
      return true;
    const Value *pointer = memoryOperandsOf(instruction).reads;
    return instruction.isAtomic() ||
           (pointer && any_of(graph_.objects.targetsOf(*pointer), [&](ObjectId object) {
              return graph_.objects[object].space == Space::Local &&
                     any_of(graph_.writers[object], [&](const Instruction *writer) { return nest_.contains(writer); });
            }));
  }

  const KernelGraph &graph_;
  const Instruction &store_;
  const Loop &nest_;
  SetVector<const Instruction *> needed_;
};

} // namespace

bool hasBarrier(const Loop &loop) {
  return any_of(loop.blocks(), [](const BasicBlock *block) {
    return any_of(*block, [](const Instruction &instruction) {
      const auto *call = dyn_cast<CallBase>(&instruction);
      return call && classifyCall(*call).kind == CallKind::Barrier;
    });
  });
}

bool isInvariant(const Value &value, const Loop &loop, unsigned depth) {
  constexpr unsigned kDeepest = 8;
  const auto *instruction = dyn_cast<Instruction>(&value);
  if (!instruction || !loop.contains(instruction))
    return true;
  return depth < kDeepest && !isa<PHINode>(instruction) &&
         all_of(
             instruction->operand_values(),
             [&](const Value *operand) { return isInvariant(*operand, loop, depth + 1); });
}

bool dependsOnEarlierPass(const KernelGraph &graph, const Instruction &store) {
  const Loop *nest = nullptr;
  for (const Loop *loop = graph.loops.getLoopFor(store.getParent()); loop && !hasBarrier(*loop);
       loop = loop->getParentLoop())
    nest = loop;
  return nest && Search(graph, store, *nest).findsRecurrence();
}

} // namespace cudalint
