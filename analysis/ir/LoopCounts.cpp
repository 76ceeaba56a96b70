#include "analysis/ir/LoopCounts.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Module.h>

namespace cudalint {
namespace {

using namespace llvm;

constexpr uint64_t kLargeStep = 32;

bool isLoadedBefore(const Value &value, const Loop &loop, unsigned depth = 0) {
  constexpr unsigned kDeepest = 6;
  const auto *instruction = dyn_cast<Instruction>(&value);
  if (const auto *load = dyn_cast<LoadInst>(&value))
    return !loop.contains(load) || loop.getHeader() == load->getParent();
  // A phi with one value is what another loop has counted.
  const bool passesOn = isa<CastInst, BinaryOperator, SelectInst, FreezeInst>(value) ||
                        (isa<PHINode>(value) && instruction->getNumOperands() > 1 && !loop.contains(instruction));
  return passesOn && depth < kDeepest &&
         any_of(
             instruction->operand_values(), [&](const Value *each) { return isLoadedBefore(*each, loop, depth + 1); });
}

/// The blocks of Clang's loops test first, so a pass is an edge back to the header.
void addExit(const Loop &loop, const BasicBlock &exiting, ScalarEvolution &evolution, LoopCount &count) {
  const auto *test = dyn_cast<ICmpInst>(exiting.getTerminator()->getOperand(0));
  if (!test)
    return;
  // Threads that share a length out between them each make only a few passes.
  const bool hasSmallStep = any_of(test->operand_values(), [&](const Value *each) {
    const auto *counter = evolution.isSCEVable(each->getType())
                              ? dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(const_cast<Value *>(each)))
                              : nullptr;
    const auto *step = counter ? dyn_cast<SCEVConstant>(counter->getStepRecurrence(evolution)) : nullptr;
    return step && step->getAPInt().abs().ult(kLargeStep);
  });
  count.runsToLoadedLength |=
      test->isRelational() && hasSmallStep &&
      any_of(test->operand_values(), [&](const Value *each) { return isLoadedBefore(*each, loop); });
  const SCEV *passes = evolution.getExitCount(&loop, &exiting);
  if (isa<SCEVCouldNotCompute>(passes))
    return;
  if (const auto *number = dyn_cast<SCEVConstant>(passes)) {
    count.passes = number->getAPInt().getLimitedValue(INT32_MAX) + (&exiting == loop.getLoopLatch() ? 1 : 0);
    return;
  }
  SmallPtrSet<const Value *, 2> inputs;
  SCEVExprContains(passes, [&](const SCEV *part) {
    if (const auto *unknown = dyn_cast<SCEVUnknown>(part))
      inputs.insert(unknown->getValue());
    if (const auto *counter = dyn_cast<SCEVAddRecExpr>(part))
      count.counter = counter->getLoop();
    return false;
  });
  if (inputs.size() == 1 && !count.counter)
    count.bound = dyn_cast<Argument>(*inputs.begin());
}

} // namespace

LoopCounts countLoops(Function &kernel, DominatorTree &dominators, LoopInfo &loops) {
  LoopCounts counts;
  if (loops.empty())
    return counts;
  const TargetLibraryInfoImpl functions(kernel.getParent()->getTargetTriple());
  TargetLibraryInfo library(functions);
  AssumptionCache assumptions(kernel);
  ScalarEvolution evolution(kernel, library, assumptions, dominators, loops);
  for (const Loop *loop : loops.getLoopsInPreorder()) {
    SmallVector<BasicBlock *> exiting;
    loop->getExitingBlocks(exiting);
    for (const BasicBlock *block : exiting)
      addExit(*loop, *block, evolution, counts[loop]);
  }
  return counts;
}

} // namespace cudalint
