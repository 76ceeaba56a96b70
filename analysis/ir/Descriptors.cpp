#include "analysis/ir/Descriptors.h"

#include "analysis/ptx/Calls.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace cudalint {
namespace {

using namespace llvm;

struct Halves {
  Value *low = nullptr, *high = nullptr;
};

class Splitter {
public:
  explicit Splitter(Function &kernel) : kernel_(kernel) {}

  Halves halvesOf(Value *value) {
    if (!known_.contains(value)) {
      const Halves halves = isa<PHINode>(value) ? splitPhi(*cast<PHINode>(value)) : split(value);
      known_[value] = halves;
    }
    return known_[value];
  }

private:
  Halves splitPhi(PHINode &phi) {
    IRBuilder<> ir(&phi);
    PHINode *low = ir.CreatePHI(ir.getInt32Ty(), 2), *high = ir.CreatePHI(ir.getInt32Ty(), 2);
    known_[&phi] = {low, high};
    for (const auto &[value, from] : zip(phi.incoming_values(), phi.blocks())) {
      const Halves halves = halvesOf(value);
      low->addIncoming(halves.low, from);
      high->addIncoming(halves.high, from);
    }
    return {low, high};
  }

  static Halves shifted(IRBuilder<> &ir, Halves a, bool isLeft, uint64_t by) {
    const auto [from, to] = isLeft ? std::pair(a.low, a.high) : std::pair(a.high, a.low);
    const auto along = [&](Value *half, uint64_t bits) {
      return isLeft ? ir.CreateShl(half, bits) : ir.CreateLShr(half, bits);
    };
    Value *emptied = by < 32 ? along(from, by) : ir.getInt32(0);
    Value *filled =
        by < 32 ? ir.CreateOr(along(to, by), isLeft ? ir.CreateLShr(from, 32 - by) : ir.CreateShl(from, 32 - by))
                : along(from, by - 32);
    return isLeft ? Halves{emptied, filled} : Halves{filled, emptied};
  }

  Halves split(Value *value) {
    using namespace PatternMatch;
    auto *instruction = dyn_cast<Instruction>(value);
    BasicBlock &block = instruction ? *instruction->getParent() : kernel_.getEntryBlock();
    IRBuilder<> ir(&block, instruction ? std::next(instruction->getIterator()) : block.getFirstNonPHIOrDbgOrAlloca());
    const auto operand = [&](unsigned index) { return halvesOf(instruction->getOperand(index)); };
    if (isa<FreezeInst>(value))
      return operand(0);
    if (auto *select = dyn_cast<SelectInst>(value))
      return {ir.CreateSelect(select->getCondition(), operand(1).low, operand(2).low),
              ir.CreateSelect(select->getCondition(), operand(1).high, operand(2).high)};
    if (uint64_t by = 0; instruction && match(value, m_LogicalShift(m_Value(), m_ConstantInt(by))) && by > 0 && by < 64)
      return shifted(ir, operand(0), instruction->getOpcode() == Instruction::Shl, by);
    if (auto *sum = dyn_cast<BinaryOperator>(value);
        sum && (sum->isBitwiseLogicOp() || sum->getOpcode() == Instruction::Add)) {
      const Halves a = operand(0), b = operand(1);
      Value *low = ir.CreateBinOp(sum->getOpcode(), a.low, b.low),
            *high = ir.CreateBinOp(sum->getOpcode(), a.high, b.high);
      return {low, sum->isBitwiseLogicOp()
                       ? high
                       : ir.CreateAdd(high, ir.CreateZExt(ir.CreateICmpULT(low, a.low), high->getType()))};
    }
    return {ir.CreateTrunc(value, ir.getInt32Ty()), ir.CreateTrunc(ir.CreateLShr(value, 32), ir.getInt32Ty())};
  }

  Function &kernel_;
  DenseMap<Value *, Halves> known_;
};

} // namespace

void splitDescriptors(Function &kernel) {
  SetVector<Instruction *> sources;
  for (Instruction &instruction : instructions(kernel))
    if (instruction.hasMetadata(kDescribedMark))
      sources.insert(&instruction);
  for (size_t next = 0; next < sources.size(); ++next)
    for (Value *operand : sources[next]->operand_values())
      if (isa<Instruction>(operand) && isa<BinaryOperator, CastInst, CmpInst, SelectInst, FreezeInst, PHINode>(operand))
        sources.insert(cast<Instruction>(operand));

  Splitter splitter(kernel);
  for (Instruction *source : sources)
    if (isa<TruncInst>(source) && source->getOperand(0)->getType()->isIntegerTy(64) &&
        source->getType()->getScalarSizeInBits() <= 32) {
      Value *low = splitter.halvesOf(source->getOperand(0)).low;
      source->replaceAllUsesWith(IRBuilder<>(source).CreateTrunc(low, source->getType()));
    }
}

} // namespace cudalint
