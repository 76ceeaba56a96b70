#include "analysis/ir/Liveness.h"

#include "analysis/ir/Flatten.h"
#include "analysis/ptx/Calls.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cudalint {

using namespace llvm;

Liveness::Liveness(const KernelGraph &graph) : graph_(graph), live_(graph) {
  for (const Instruction &instruction : instructions(graph.function))
    if (isEffect(instruction)) {
      hasEffect_ = true;
      live_.addWhole(instruction);
    }
  for (const auto &[id, object] : enumerate(graph.objects.all()))
    if (object.escape)
      live_.addContents(id);
}

bool Liveness::isEffect(const Instruction &instruction) const {
  if (instruction.isVolatile() || instruction.hasMetadata(kPtxMark) ||
      (instruction.isAtomic() && isa<LoadInst>(instruction)))
    return true;
  // A loop that only takes a lock computes nothing, and still orders what follows it.
  if (instruction.isAtomic() && !instruction.use_empty() && graph_.loops.getLoopFor(instruction.getParent()))
    return true;
  if (graph_.objects.mayPointTo(memoryOperandsOf(instruction).writes, Space::Global))
    return true;
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && classifyCall(*call).isEffect;
}

/// More than working out an index or a scalar from the kernel's arguments.
bool Liveness::isWork(const Instruction &instruction) const {
  const MemoryOperands operands = memoryOperandsOf(instruction);
  return graph_.objects.mayPointTo(operands.reads, Space::Global) ||
         graph_.objects.mayPointTo(operands.writes, Space::Shared) ||
         (isa<BinaryOperator>(instruction) && graph_.loops.getLoopFor(instruction.getParent()) &&
          (instruction.getType()->isFloatingPointTy() || instruction.isIntDivRem() ||
           !isa<Constant>(instruction.getOperand(1))));
}

/// Follows the loop's results forwards, to the variables that pass them on to no other.
std::vector<unsigned> Liveness::variablesEnding(const Loop &loop) const {
  // The counters that only steer the loop are not its results.
  Slice steering(graph_);
  for (const BasicBlock *block : loop.blocks())
    if (loop.isLoopExiting(block) || graph_.loops.getLoopFor(block)->isLoopExiting(block))
      steering.addWhole(*block->getTerminator());

  SetVector<const Instruction *> reached;
  bool hasWork = false;
  for (const BasicBlock *block : loop.blocks())
    for (const Instruction &instruction : *block) {
      hasWork |= isWork(instruction);
      if ((isWork(instruction) || isa<BinaryOperator>(instruction)) &&
          (!steering.hasWhole(instruction) || instruction.getType()->isFloatingPointTy()))
        reached.insert(&instruction);
    }
  if (!hasWork)
    return {};

  DenseMap<unsigned, SmallVector<const Instruction *>> assignments;
  for (size_t next = 0; next < reached.size(); ++next) {
    const Instruction &instruction = *reached[next];
    if (const std::optional<unsigned> variable = variableOf(instruction))
      assignments[*variable].push_back(&instruction);
    for (const User *user : instruction.users())
      reached.insert(cast<Instruction>(user));
    if (const Value *pointer = memoryOperandsOf(instruction).writes)
      for (const ObjectId id : graph_.objects.targetsOf(*pointer)) {
        if (graph_.objects[id].space == Space::Shared)
          return {}; // The buffer is the end, and is reported as such.
        if (const auto *array = dyn_cast_or_null<AllocaInst>(graph_.objects[id].value))
          reached.insert(array);
      }
  }

  // A result is carried round the loop or out of it; a temporary is neither. The last declared stands for the rest.
  const auto isResult = [&](const Instruction *assignment) {
    return !loop.contains(assignment) ||
           any_of(assignment->users(), [](const User *user) { return isa<PHINode>(user); });
  };
  std::vector<unsigned> results;
  for (const auto &[variable, assigned] : assignments) {
    Slice others(graph_);
    for (const auto &[other, theirs] : assignments)
      for (const Instruction *assignment : other == variable ? ArrayRef<const Instruction *>() : ArrayRef(theirs))
        if (isResult(assignment))
          others.addWhole(*assignment);
    const bool feedsAnother = any_of(assigned, [&](const Instruction *each) { return others.hasWhole(*each); });
    if (any_of(assigned, isResult) && !feedsAnother)
      results.push_back(variable);
  }
  if (results.empty() && !assignments.empty())
    results.push_back(max_element(assignments, less_first())->first);
  sort(results);
  return results;
}

void Liveness::findDeadLoops(const Loop &loop, DeadWork &dead) const {
  const bool isDead = none_of(loop.blocks(), [&](const BasicBlock *block) {
    return any_of(*block, [&](const Instruction &instruction) { return isLive(instruction); });
  });
  if (isDead)
    return append_range(dead.variables, variablesEnding(loop));
  for (const Loop *inner : loop)
    findDeadLoops(*inner, dead);
}

DeadWork Liveness::deadWork() const {
  DeadWork dead;
  if (!hasEffect_) {
    dead.kernelHasNoEffect =
        any_of(instructions(graph_.function), [&](const Instruction &instruction) { return isWork(instruction); });
    return dead;
  }
  for (const Loop *loop : graph_.loops)
    findDeadLoops(*loop, dead);
  for (const auto &[id, object] : enumerate(graph_.objects.all()))
    if (object.space == Space::Shared && !graph_.writers[id].empty() &&
        none_of(graph_.writers[id], [&](const Instruction *writer) { return isLive(*writer); }))
      dead.sharedBuffers.push_back(id);
  return dead;
}

} // namespace cudalint
