#include "analysis/ir/KnownCalls.h"

#include "analysis/ptx/Calls.h"
#include "analysis/ptx/Lowerings.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace cudalint {
namespace {

using namespace llvm;
using namespace NVPTXAS;

std::optional<unsigned> spaceTestedBy(Intrinsic::ID id) {
  switch (id) {
  case Intrinsic::nvvm_isspacep_global: return ADDRESS_SPACE_GLOBAL;
  case Intrinsic::nvvm_isspacep_shared:
  case Intrinsic::nvvm_isspacep_shared_cluster: return ADDRESS_SPACE_SHARED;
  case Intrinsic::nvvm_isspacep_const: return ADDRESS_SPACE_CONST;
  case Intrinsic::nvvm_isspacep_local: return ADDRESS_SPACE_LOCAL;
  default: return std::nullopt;
  }
}

std::optional<unsigned> spaceOf(const Value &object) {
  if (const auto *parameter = dyn_cast<Argument>(&object))
    if (parameter->getParent()->getCallingConv() == CallingConv::PTX_Kernel && !parameter->hasByValAttr())
      return ADDRESS_SPACE_GLOBAL;
  if (const auto *variable = dyn_cast<GlobalVariable>(&object); variable && variable->getAddressSpace())
    return variable->getAddressSpace();
  return isa<AllocaInst>(object) ? std::optional<unsigned>(ADDRESS_SPACE_LOCAL) : std::nullopt;
}

/// `name` is that of the operation, such as "add". The intrinsics do not say whether their operands have a sign.
Value *atomicFor(CallInst &call, StringRef name) {
  constexpr AtomicOrdering kOrder = AtomicOrdering::Monotonic;
  IRBuilder<> ir(&call);
  Value *pointer = call.getArgOperand(0);
  Value *operand = call.getArgOperand(1);
  if (name == "cas")
    return ir.CreateExtractValue(ir.CreateAtomicCmpXchg(pointer, operand, call.getArgOperand(2), {}, kOrder, kOrder),
                                 0);
  return ir.CreateAtomicRMW(call.getType()->isFloatingPointTy() ? AtomicRMWInst::FAdd : ptx::atomicNamed(name, false),
                            pointer, operand, {}, kOrder);
}

} // namespace

void replaceScopedAtomics(Module &module) {
  for (Function &function : module)
    if (StringRef name = function.getName(); name.consume_front("llvm.nvvm.atomic.") && name.contains(".gen."))
      for (User *user : make_early_inc_range(function.users())) {
        auto *call = cast<CallInst>(user);
        call->replaceAllUsesWith(atomicFor(*call, name.split('.').first));
        call->eraseFromParent();
      }
}

void replaceTileBarriers(Module &module) {
  for (Function &function : module) {
    // cooperative_groups::details::sync_warps(barrier, thread rank, number of warps)
    const StringRef name = function.getName();
    if (!name.starts_with("_ZN18cooperative_groups") || !name.contains("10sync_warpsE") || function.arg_size() != 3)
      continue;
    function.deleteBody();
    IRBuilder<> ir(BasicBlock::Create(module.getContext(), "", &function));
    Value *warps = function.getArg(2);
    ir.CreateCall(module.getOrInsertFunction(kTileSync, ir.getVoidTy(), warps->getType()), warps);
    ir.CreateRetVoid();
  }
}

Value *foldCall(const Instruction &instruction) {
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  if (!call)
    return nullptr;
  if (call->getIntrinsicID() == Intrinsic::expect)
    return call->getArgOperand(0);
  const std::optional<unsigned> tested = spaceTestedBy(call->getIntrinsicID());
  const std::optional<unsigned> space =
      tested ? spaceOf(*getUnderlyingObjectAggressive(call->getArgOperand(0))) : std::nullopt;
  return space ? ConstantInt::getBool(call->getType(), space == tested) : nullptr;
}

void turnExitsIntoReturns(Function &kernel) {
  SmallVector<Instruction *> exits;
  Instruction *end = nullptr;
  for (Instruction &instruction : instructions(kernel))
    if (const auto *call = dyn_cast<IntrinsicInst>(&instruction);
        call && call->getIntrinsicID() == Intrinsic::nvvm_exit)
      exits.push_back(&instruction);
    else if (isa<ReturnInst>(instruction))
      end = &instruction;
  if (exits.empty() || !end)
    return;
  BasicBlock *last = end->getParent()->splitBasicBlock(end);
  for (Instruction *exit : exits) {
    BasicBlock *block = exit->getParent();
    block->splitBasicBlock(exit);
    block->getTerminator()->setSuccessor(0, last);
  }
  EliminateUnreachableBlocks(kernel);
}

} // namespace cudalint
