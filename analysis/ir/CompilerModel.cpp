#include "analysis/ir/CompilerModel.h"

#include "analysis/ptx/Calls.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/Instructions.h>

namespace cudalint {
namespace {

using namespace llvm;

/// nvcc aligns shared and local arrays to suit their accesses.
constexpr unsigned kObjectAlignmentLog2 = 4;
/// Caps the known bits of a run-time value, so that no sum of them passes for a constant.
constexpr unsigned kMostOfRunTimeValue = 32;

/// A loop of no more passes is unrolled before the loops inside it are.
constexpr unsigned kFewPasses = 8;
/// Unless it is asked to, nvcc 13 does not unroll a larger body.
constexpr uint64_t kLargestUnrolledBody = 64;

bool isUnrollingRequested(const Loop &loop) {
  return getBooleanLoopAttribute(&loop, "llvm.loop.unroll.enable") ||
         getBooleanLoopAttribute(&loop, "llvm.loop.unroll.full") ||
         findOptionMDForLoop(&loop, "llvm.loop.unroll.count");
}

const Value *conditionOf(const BasicBlock &block) {
  return block.getTerminator()->getNumSuccessors() > 1 ? block.getTerminator()->getOperand(0) : nullptr;
}

} // namespace

CompilerModel::CompilerModel(const KernelGraph &graph) : graph_(graph) {
  const SmallVector<Loop *, 4> loops = graph.loops.getLoopsInPreorder();
  for (const Loop *loop : loops) {
    LoopPlan &plan = loops_[loop];
    const std::optional<int> count = getOptionalIntLoopAttribute(loop, "llvm.loop.unroll.count");
    if (getBooleanLoopAttribute(loop, "llvm.loop.unroll.disable") || count == 1 ||
        (!isUnrollingRequested(*loop) && !loop->isInnermost() && graph.counts.lookup(loop).passes > kFewPasses / 2 &&
         sizeOf(*loop) > kLargestUnrolledBody))
      plan.unrolling = Unrolling::None;
    else if (const unsigned passes = graph.counts.lookup(loop).passes;
             count > 1 && (!passes || std::cmp_greater(passes, *count)))
      plan = {Unrolling::Partial, static_cast<unsigned>(countr_zero(static_cast<unsigned>(*count)))};
  }
  for (bool changed = true; changed;) {
    solve();
    changed = false;
    for (const Loop *loop : reverse(loops))
      changed |= demote(*loop);
  }
}

uint64_t CompilerModel::sizeOf(const Loop &loop) const {
  const auto counts = [&](const Instruction &instruction) {
    if (const Value *pointer = getLoadStorePointerOperand(&instruction))
      return graph_.objects.mayPointTo(pointer, Space::Shared) || graph_.objects.mayPointTo(pointer, Space::Global);
    // A product becomes part of a multiply-add.
    return instruction.getOpcode() == Instruction::FAdd || instruction.getOpcode() == Instruction::FSub;
  };
  uint64_t size = 0;
  for (const BasicBlock *block : loop.blocks())
    size += graph_.loops.getLoopFor(block) == &loop ? count_if(*block, counts) : 0;
  for (const Loop *inner : loop)
    size = SaturatingMultiplyAdd<uint64_t>(sizeOf(*inner), std::max(graph_.counts.lookup(inner).passes, 1U), size);
  return size;
}

bool CompilerModel::demote(const Loop &loop) {
  if (unrollingOf(loop) != Unrolling::Full)
    return false;
  SmallVector<BasicBlock *> exiting;
  loop.getExitingBlocks(exiting);
  const bool hasConstantCount =
      any_of(exiting, [&](const BasicBlock *block) { return isConstant(*conditionOf(*block)); });
  const bool hasRolledInner = any_of(loop, [&](const Loop *inner) { return unrollingOf(*inner) != Unrolling::Full; });
  // An inner loop is unrolled first, while a count that an outer counter sets is still unknown.
  const Loop *outer = graph_.counts.lookup(&loop).counter;
  const bool isTriangular = outer && !isUnrollingRequested(*outer) && graph_.counts.lookup(outer).passes > kFewPasses;
  if (hasConstantCount && !isTriangular && (!hasRolledInner || isUnrollingRequested(loop)))
    return false;
  loops_[&loop].unrolling = !hasRolledInner && exiting.size() == 1 ? Unrolling::Partial : Unrolling::None;
  return true;
}

/// Starts from "everything is constant" and lowers that until it is consistent.
void CompilerModel::solve() {
  const ReversePostOrderTraversal<const Function *> order(&graph_.function);
  for (bool changed = true; changed;) {
    changed = false;
    for (const BasicBlock *block : order)
      for (const Instruction &instruction : *block) {
        if (instruction.getType()->isVoidTy())
          continue;
        const Bits found = transfer(instruction);
        Bits &bits = bits_[&instruction];
        const Bits lowered = sum(bits, found);
        changed |= lowered != bits;
        bits = lowered;
      }
  }
}

CompilerModel::Bits CompilerModel::sum(Bits a, Bits b) {
  return {std::min(a.known, b.known), std::min(a.zero, b.zero), a.varies || b.varies};
}

CompilerModel::Bits CompilerModel::product(Bits a, Bits b) {
  const unsigned limit = a.known >= kAll && b.known >= kAll ? kAll : kMostOfRunTimeValue;
  return {std::min({a.known + b.zero, b.known + a.zero, limit}), std::min(a.zero + b.zero, limit),
          a.varies || b.varies};
}

CompilerModel::Bits CompilerModel::bitsOf(const Value &value) const {
  if (const auto *number = dyn_cast<ConstantInt>(&value))
    return {kAll, number->isZero() ? kAll : std::min(number->getValue().countr_zero(), kAll)};
  if (isa<Argument>(value))
    return {0, 0};
  if (isa<Constant>(value))
    return {value.getType()->isPointerTy() || isa<ConstantExpr>(value) ? kObjectAlignmentLog2 : kAll, 0};
  return bits_.lookup(&value);
}

CompilerModel::Bits CompilerModel::transferAddress(const Instruction &address) const {
  Bits bits = bitsOf(*address.getOperand(0));
  for (auto index = gep_type_begin(address); index != gep_type_end(address); ++index) {
    const uint64_t stride =
        index.isStruct() ? 1 : index.getSequentialElementStride(address.getDataLayout()).getFixedValue();
    const Bits scale{kAll, static_cast<unsigned>(countr_zero(stride))};
    bits = sum(bits, product(bitsOf(*index.getOperand()), scale));
  }
  return bits;
}

CompilerModel::Bits CompilerModel::transferPhi(const PHINode &phi) const {
  Bits bits;
  for (const Value *incoming : phi.incoming_values())
    bits = sum(bits, bitsOf(*incoming));
  const Loop *loop = graph_.loops.getLoopFor(phi.getParent());
  if (loop && loop->getHeader() == phi.getParent()) {
    const LoopPlan plan = loops_.lookup(loop);
    bits.varies |= plan.unrolling != Unrolling::None;
    if (plan.unrolling == Unrolling::Full)
      return bits;
    // Each pass of a loop unrolled n times advances its counters by n steps.
    unsigned step = bits.zero;
    const auto *next = dyn_cast<Instruction>(phi.getIncomingValueForBlock(loop->getLoopLatch()));
    if (const auto *advance = dyn_cast_or_null<GetElementPtrInst>(next); advance && advance->getNumIndices() == 1)
      step = countr_zero(phi.getDataLayout().getTypeAllocSize(advance->getSourceElementType()).getFixedValue());
    const unsigned gained = plan.unrolling == Unrolling::Partial ? plan.factorLog2 : 0;
    bits.known = std::min({bits.known, step + gained, kMostOfRunTimeValue});
    return bits;
  }
  const Value *choice = conditionOf(*graph_.dominators[phi.getParent()]->getIDom()->getBlock());
  if (choice && !isConstant(*choice))
    bits.known = std::min(bits.known, kMostOfRunTimeValue);
  return bits;
}

CompilerModel::Bits CompilerModel::transfer(const Instruction &instruction) const {
  if (const auto *phi = dyn_cast<PHINode>(&instruction))
    return transferPhi(*phi);
  if (isa<GetElementPtrInst>(instruction))
    return transferAddress(instruction);
  if (isa<AllocaInst>(instruction))
    return {kObjectAlignmentLog2, kObjectAlignmentLog2};

  const auto *call = dyn_cast<CallBase>(&instruction);
  Bits all;
  for (const Value *operand : call ? call->args() : instruction.operands())
    all = sum(all, bitsOf(*operand));
  const Bits opaque{all.known >= kAll ? kAll : 0, 0, all.varies};
  if (call) {
    const CallInfo info = classifyCall(*call);
    if (info.kind == CallKind::SpecialRegister && info.mode == static_cast<uint8_t>(SpecialRegister::WarpSize))
      return {kAll, 5};
    return info.kind == CallKind::Pure && call->arg_size() > 0 ? opaque : Bits{0, 0, all.varies};
  }
  if (const Value *pointer = memoryOperandsOf(instruction).reads) {
    // A local array becomes registers once its loops are unrolled, and the compiler then sees through it.
    const bool isRegister = all_of(graph_.objects.targetsOf(*pointer),
                                   [&](ObjectId id) { return isa_and_nonnull<AllocaInst>(graph_.objects[id].value); });
    return {isRegister ? kObjectAlignmentLog2 : 0, 0, all.varies};
  }

  const Bits a = bitsOf(*instruction.getOperand(0));
  const Bits b = instruction.getNumOperands() > 1 ? bitsOf(*instruction.getOperand(1)) : Bits{};
  const auto *literal = isa<BinaryOperator>(instruction) ? dyn_cast<ConstantInt>(instruction.getOperand(1)) : nullptr;
  const unsigned amount = literal ? literal->getLimitedValue(kMostOfRunTimeValue) : 0;
  const auto shiftedRight = [&](unsigned by) {
    return a.known >= kAll ? opaque : Bits{a.known - std::min(a.known, by), a.zero - std::min(a.zero, by), a.varies};
  };
  switch (instruction.getOpcode()) {
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Or:
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::SExt:
  case Instruction::BitCast:
  case Instruction::PtrToInt:
  case Instruction::IntToPtr:
  case Instruction::AddrSpaceCast:
  case Instruction::Freeze:
  case Instruction::ExtractValue:
  case Instruction::InsertValue: return all;
  // nvcc does not take a counter back out of a swizzle, so the copies are no constant distance apart.
  case Instruction::Xor:
    return a.known < kAll && b.known < kAll && all.varies ? Bits{std::min(all.known, all.zero), all.zero, true} : all;
  case Instruction::Mul: return product(a, b);
  case Instruction::Shl: return product(a, {b.known >= kAll ? kAll : 0, amount, b.varies});
  case Instruction::And: {
    const unsigned zero = std::min(std::max(a.zero, b.zero), kMostOfRunTimeValue);
    return {std::max(all.known, zero), zero, all.varies};
  }
  case Instruction::LShr:
  case Instruction::AShr: return literal ? shiftedRight(amount) : opaque;
  case Instruction::UDiv:
  case Instruction::SDiv: return literal && literal->getValue().isPowerOf2() ? shiftedRight(b.zero) : opaque;
  case Instruction::URem:
  case Instruction::SRem:
    return literal && a.known < kAll ? Bits{std::min(a.known, b.zero), std::min(a.zero, b.zero), a.varies} : opaque;
  case Instruction::Select: {
    Bits bits = sum(b, bitsOf(*instruction.getOperand(2)));
    return {a.known >= kAll ? bits.known : std::min(bits.known, kMostOfRunTimeValue), bits.zero, all.varies};
  }
  default: return opaque;
  }
}

bool CompilerModel::isInvariant(const Value &value, const Loop &loop) const {
  constexpr size_t kMostInstructions = 64;
  SmallSetVector<const Value *, 8> inputs;
  inputs.insert(&value);
  for (size_t next = 0; next < inputs.size(); ++next) {
    const auto *instruction = dyn_cast<Instruction>(inputs[next]);
    if (!instruction || !loop.contains(instruction))
      continue;
    const auto *call = dyn_cast<CallBase>(instruction);
    if (next > kMostInstructions || isa<PHINode, LoadInst>(instruction) ||
        (call ? !is_contained({CallKind::Pure, CallKind::SpecialRegister}, classifyCall(*call).kind)
              : instruction->mayHaveSideEffects()))
      return false;
    inputs.insert_range(instruction->operand_values());
  }
  return true;
}

} // namespace cudalint
