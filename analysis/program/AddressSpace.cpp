#include "analysis/program/AddressSpace.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Operator.h>

namespace cudalint {

using namespace llvm;

ThreadValue valueOfConstant(const Constant &value, const MemoryObjects &objects, const DataLayout &layout,
                            uint64_t seed) {
  const Type *type = value.getType();
  if (const auto *number = dyn_cast<ConstantInt>(&value); number && number->getBitWidth() <= 64)
    return number->getSExtValue();
  if (const auto *real = dyn_cast<ConstantFP>(&value); real && (type->isFloatTy() || type->isDoubleTy()))
    return valueOfReal(real->getValueAPF().convertToDouble(), type->getScalarSizeInBits());
  if (value.isNullValue())
    return 0;
  if (const ObjectId id = objects.idOf(value))
    return addressOf(id, objects[id].space);
  if (const auto *expression = dyn_cast<ConstantExpr>(&value)) {
    const auto operand = [&](unsigned index) {
      return valueOfConstant(*expression->getOperand(index), objects, layout, seed);
    };
    APInt offset(layout.getIndexSizeInBits(0), 0);
    if (const auto *address = dyn_cast<GEPOperator>(expression);
        address && address->accumulateConstantOffset(layout, offset))
      return operand(0) + offset.getSExtValue();
    if (expression->isCast())
      return operand(0);
    const unsigned opcode = expression->getOpcode();
    if (opcode == Instruction::Add || opcode == Instruction::Sub || opcode == Instruction::Xor)
      return evaluate(opcode == Instruction::Add   ? Operation::Add
                      : opcode == Instruction::Sub ? Operation::Sub
                                                   : Operation::Xor,
                      std::min(type->getScalarSizeInBits(), 64U), operand(0), operand(1));
  }
  return unknownFrom(seed, 0);
}

} // namespace cudalint
