#include "analysis/ir/Flatten.h"

#include "analysis/ir/Descriptors.h"
#include "analysis/ir/Fragments.h"
#include "analysis/ir/KnownCalls.h"
#include "analysis/ir/PackedWords.h"
#include "analysis/ir/Waits.h"
#include "analysis/ptx/InlinePtx.h"
#include "core/KernelSource.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace cudalint {
namespace {

using namespace llvm;

constexpr StringLiteral kVariableMark = "cudalint.variable";

/// Moves each variable's annotation to its storage and to the values stored there, where it survives SROA.
void markVariables(Function &function) {
  DenseMap<const Value *, MDNode *> marks;
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *annotation = dyn_cast<IntrinsicInst>(&instruction);
    if (!annotation || annotation->getIntrinsicID() != Intrinsic::var_annotation)
      continue;
    StringRef text;
    auto *storage = dyn_cast<AllocaInst>(annotation->getArgOperand(0)->stripPointerCasts());
    if (storage && getConstantStringInfo(annotation->getArgOperand(1), text) &&
        text.consume_front(kVariableAnnotation)) {
      marks[storage] = MDNode::get(function.getContext(), MDString::get(function.getContext(), text));
      storage->setMetadata(kVariableMark, marks[storage]);
    }
    annotation->eraseFromParent();
  }
  if (marks.empty())
    return;
  for (Instruction &instruction : instructions(function))
    if (auto *store = dyn_cast<StoreInst>(&instruction))
      if (MDNode *mark = marks.lookup(getUnderlyingObject(store->getPointerOperand())))
        if (auto *value = dyn_cast<Instruction>(store->getValueOperand()); value && !isa<AllocaInst>(value)) {
          // A helper's result may be one of its own variables, which this one must come after.
          if (isa<PHINode>(value) || value->hasMetadata(kVariableMark)) {
            value = new FreezeInst(value, "", store->getIterator());
            store->setOperand(0, value);
          }
          value->setMetadata(kVariableMark, mark);
        }
}

/// Folds what is constant. Unlike LLVM's passes it leaves dead work in place, since finding that is a check's job.
void foldConstants(Function &function) {
  const SimplifyQuery query(function.getDataLayout());
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
    for (Instruction &instruction : make_early_inc_range(*block)) {
      Value *simpler = foldCall(instruction);
      if (!instruction.use_empty() && !isa<CallBase>(instruction) && !instruction.mayHaveSideEffects())
        simpler = simplifyInstruction(&instruction, query);
      simpler = simpler ? simpler : unpackedWord(instruction);
      if (simpler) {
        instruction.replaceAllUsesWith(simpler);
        instruction.eraseFromParent();
      }
    }
  for (BasicBlock &block : function)
    ConstantFoldTerminator(&block);
  EliminateUnreachableBlocks(function);
  for (BasicBlock &block : make_early_inc_range(function))
    MergeBlockIntoPredecessor(&block);
}

/// A struct that a helper returns is built field by field. Once its fields have been picked out again it is dead, but a
/// pointer in it would still keep a variable in memory. Returns whether there was any such pointer.
bool eraseDeadAggregates(Function &function) {
  bool hadPointer = false;
  for (BasicBlock *block : post_order(&function))
    for (Instruction &instruction : make_early_inc_range(reverse(*block)))
      if (isa<InsertValueInst>(instruction) && instruction.use_empty() && !instruction.hasMetadata(kVariableMark)) {
        hadPointer |= isa<AllocaInst>(instruction.getOperand(1)->stripInBoundsOffsets());
        instruction.eraseFromParent();
      }
  return hadPointer;
}

SmallVector<CallBase *> callsToDefinitions(Function &function) {
  SmallVector<CallBase *> calls;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallBase>(&instruction))
      if (const Function *callee = call->getCalledFunction(); callee && !callee->isDeclaration())
        calls.push_back(call);
  return calls;
}

} // namespace

std::optional<unsigned> variableOf(const Instruction &instruction) {
  const MDNode *mark = instruction.getMetadata(kVariableMark);
  unsigned index = 0;
  if (!mark || cast<MDString>(mark->getOperand(0))->getString().getAsInteger(10, index))
    return std::nullopt;
  return index;
}

Flattener::Flattener(Module &module) {
  analyses_.registerPass([] { return PassInstrumentationAnalysis(); });
  analyses_.registerPass([] { return DominatorTreeAnalysis(); });
  analyses_.registerPass([] { return AssumptionAnalysis(); });
  analyses_.registerPass([] { return TargetIRAnalysis(); });
  replaceTileBarriers(module);
  replaceScopedAtomics(module);
  expandInlinePtx(module);
}

void Flattener::simplify(Function &function) {
  do {
    SROAPass(SROAOptions::PreserveCFG).run(function, analyses_);
    analyses_.clear();
    foldConstants(function);
  } while (eraseDeadAggregates(function));
}

Flattener::State Flattener::prepare(Function &function) {
  if (const auto [entry, isNew] = states_.try_emplace(&function, State::InProgress); !isNew)
    return entry->second;
  EliminateUnreachableBlocks(function);
  size_t size = function.getInstructionCount();
  // A second round takes the calls that were indirect until a function pointer became a constant.
  for (unsigned round = 0; round < 2; ++round) {
    bool inlined = false;
    for (CallBase *call : callsToDefinitions(function)) {
      Function &callee = *call->getCalledFunction();
      if (callee.getCallingConv() == CallingConv::PTX_Kernel)
        continue;
      const State state = prepare(callee);
      if (state == State::InProgress)
        continue;
      size += callee.getInstructionCount();
      if (state == State::TooLarge || size > kMaxKernelInstructions)
        return states_[&function] = State::TooLarge;
      InlineFunctionInfo info;
      inlined |= InlineFunction(*call, info, /*MergeAttributes=*/false, nullptr, /*InsertLifetime=*/false).isSuccess();
      // Each level of helpers holds a copy of all those below it.
      if (callee.use_empty())
        callee.deleteBody();
    }
    if (round > 0 && !inlined)
      break;
    markVariables(function);
    simplify(function);
  }
  return states_[&function] = State::Done;
}

Error Flattener::flatten(Function &kernel) {
  if (prepare(kernel) == State::TooLarge)
    return createStringError("it has over " + Twine(kMaxKernelInstructions) +
                             " instructions once its helpers are inlined");
  turnExitsIntoReturns(kernel);
  replaceSyncIntrinsics(kernel);
  resolvePolling(kernel, [&] { simplify(kernel); });
  replaceFragmentAccesses(kernel);
  splitDescriptors(kernel);
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  ReversePostOrderTraversal<const Function *> order(&kernel);
  if (containsIrreducibleCFG<const BasicBlock *>(order, loops))
    return createStringError("it jumps into the middle of a loop");
  for (Loop *loop : to_vector(loops.getTopLevelLoops()))
    simplifyLoop(loop, &dominators, &loops, nullptr, nullptr, nullptr, /*PreserveLCSSA=*/false);
  for (Loop *loop : loops)
    formLCSSARecursively(*loop, dominators, &loops, nullptr);
  return Error::success();
}

} // namespace cudalint
