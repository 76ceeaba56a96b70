#include "analysis/ptx/Emitter.h"

#include <llvm/IR/Module.h>

#include <bit>

namespace cudalint::ptx {
namespace {

using namespace llvm;
using Kind = Operand::Kind;

Instruction::BinaryOps opcodeOf(char symbol) {
  switch (symbol) {
  case '+': return Instruction::Add;
  case '-': return Instruction::Sub;
  case '*': return Instruction::Mul;
  case '/': return Instruction::SDiv;
  case '&': return Instruction::And;
  case '|': return Instruction::Or;
  case '^': return Instruction::Xor;
  case '<': return Instruction::Shl;
  default: return Instruction::AShr;
  }
}

} // namespace

Emitter::Emitter(Function &function, const Assembly &assembly, const InlineAsm::ConstraintInfoVector &constraints,
                 ArrayRef<ConstantInt *> constants)
    : IRBuilder(BasicBlock::Create(function.getContext(), "", &function)), function_(function) {
  for (const unsigned bits : assembly.registerBits)
    registers_.push_back({bits ? CreateAlloca(getIntNTy(bits)) : nullptr});
  const auto declare = [&](Type *type, ConstantInt *immediate) {
    const bool isScalar = type->isPointerTy() || type->getPrimitiveSizeInBits() > 0;
    arguments_.push_back({isScalar ? CreateAlloca(type) : nullptr, immediate});
  };
  Type *result = function.getReturnType();
  unsigned inputs = 0;
  for (const InlineAsm::ConstraintInfo &constraint : constraints) {
    if (constraint.isIndirect) {
      spoil();
      return;
    }
    if (constraint.Type == InlineAsm::isOutput) {
      declare(result->isStructTy() ? result->getStructElementType(outputs_) : result, nullptr);
      ++outputs_;
    } else if (constraint.Type == InlineAsm::isInput) {
      Argument *input = function.getArg(inputs++);
      const StringRef code = constraint.Codes[0];
      if (unsigned tied = 0; !code.getAsInteger(10, tied) && tied < outputs_)
        arguments_.push_back(arguments_[tied]);
      else
        declare(input->getType(), code == "n" || code == "i" ? constants[input->getArgNo()] : nullptr);
      write({.kind = Kind::Argument, .number = arguments_.size() - 1}, input);
    }
  }
}

Emitter::Variable Emitter::variableOf(const Operand &operand) const {
  if (operand.kind == Kind::Register)
    return registers_[operand.number];
  return operand.kind == Kind::Argument && operand.number < arguments_.size() ? arguments_[operand.number] : Variable();
}

Type *Emitter::typeOf(const Operand &operand) const {
  const AllocaInst *storage = variableOf(operand).storage;
  return storage ? storage->getAllocatedType() : nullptr;
}

Value *Emitter::unreadable(Type *type) {
  spoil();
  return Constant::getNullValue(type);
}

Value *Emitter::contentsOf(const Operand &operand) {
  const auto [storage, immediate] = variableOf(operand);
  if (immediate)
    return immediate;
  return storage ? CreateLoad(storage->getAllocatedType(), storage) : unreadable(getInt32Ty());
}

Value *Emitter::convert(Value *value, Type *type, bool isSigned) {
  if (value->getType() == type)
    return value;
  const auto integerLike = [&](Type *like) { return getIntNTy(function_.getDataLayout().getTypeSizeInBits(like)); };
  value = CreateBitOrPointerCast(value, integerLike(value->getType()));
  if (type->isIntegerTy(1))
    return CreateIsNotNull(value);
  return CreateBitOrPointerCast(CreateIntCast(value, integerLike(type), isSigned && !value->getType()->isIntegerTy(1)),
                                type);
}

Value *Emitter::compute(const Operand &operand, ScalarType type) {
  Type *integer = getIntNTy(type.bits);
  if (operand.symbol == '!')
    return convert(CreateNot(readPredicate(operand.parts[0])), integer, false);
  if (operand.kind == Kind::Unary && operand.symbol == '-' && operand.parts[0].kind == Kind::Real)
    return read({.kind = Kind::Real, .number = operand.parts[0].number ^ uint64_t{1} << 63}, type);
  if (operand.symbol == '.' || type.isReal)
    return unreadable(integer);
  // Expressions are worked out in 64 bits, whatever the instruction's type.
  Value *left = read(operand.parts[0], {64, true});
  Value *result = operand.kind == Kind::Binary
                      ? CreateBinOp(opcodeOf(operand.symbol), left, read(operand.parts[1], {64, true}))
                  : operand.symbol == '-' ? CreateNeg(left)
                                          : CreateNot(left);
  return convert(result, integer, true);
}

Value *Emitter::read(const Operand &operand, ScalarType type) {
  Type *integer = getIntNTy(type.bits);
  switch (operand.kind) {
  case Kind::Integer: return convert(getInt64(operand.number), integer, true);
  case Kind::Real:
    if (type.bits == 32)
      return getInt32(std::bit_cast<uint32_t>(static_cast<float>(std::bit_cast<double>(operand.number))));
    return type.bits == 64 ? getInt64(operand.number) : unreadable(integer);
  case Kind::Argument:
  case Kind::Register: return convert(contentsOf(operand), integer, type.isSigned || variableOf(operand).immediate);
  case Kind::Name: {
    std::string name = StringRef(operand.name).ltrim('%').str();
    std::ranges::replace(name, '_', '.');
    Value *special = operand.name == "WARP_SZ" ? getInt32(32)
                     : operand.name[0] == '%'  ? callIntrinsic("read.ptx.sreg." + name, {})
                                               : nullptr;
    return special ? convert(special, integer, false) : unreadable(integer);
  }
  case Kind::Unary:
  case Kind::Binary: return compute(operand, type);
  default: return unreadable(integer);
  }
}

Value *Emitter::pointerOf(const Operand &operand, Type *type) {
  if (operand.kind != Kind::Binary || (operand.symbol != '+' && operand.symbol != '-'))
    return convert(contentsOf(operand), type, false);
  Value *offset = read(operand.parts[1], {64, true});
  return CreatePtrAdd(pointerOf(operand.parts[0], type), operand.symbol == '-' ? CreateNeg(offset) : offset);
}

Value *Emitter::address(const Operand &operand, bool isShared) {
  Type *type = getPtrTy(isShared ? kSharedAddressSpace : 0);
  return operand.kind == Kind::Address && operand.parts.size() == 1 ? pointerOf(operand.parts[0], type)
                                                                    : unreadable(type);
}

void Emitter::write(const Operand &operand, Value *value, bool isSigned) {
  if (AllocaInst *storage = variableOf(operand).storage; storage && value && !value->getType()->isAggregateType())
    CreateStore(convert(value, storage->getAllocatedType(), isSigned), storage);
  else if (operand.kind != Kind::Sink)
    spoil();
}

Value *Emitter::callIntrinsic(const Twine &name, ArrayRef<Value *> arguments) {
  const Intrinsic::ID id = Intrinsic::lookupIntrinsicID(("llvm.nvvm." + name).str());
  if (!id || Intrinsic::isOverloaded(id) ||
      !equal(Intrinsic::getType(getContext(), id)->params(), map_range(arguments, std::mem_fn(&Value::getType))))
    return nullptr;
  return CreateIntrinsic(id, {}, arguments);
}

BasicBlock *Emitter::newBlock() { return BasicBlock::Create(getContext(), "", &function_); }

void Emitter::emitIf(Value *condition, function_ref<void()> body) {
  BasicBlock *taken = newBlock();
  BasicBlock *after = newBlock();
  CreateCondBr(condition, taken, after);
  SetInsertPoint(taken);
  body();
  CreateBr(after);
  SetInsertPoint(after);
}

BasicBlock *Emitter::blockAt(const Operand &label) {
  BasicBlock *&block = labels_[label.number];
  return block = block ? block : newBlock();
}

void Emitter::moveTo(size_t statement, bool isLabelled) {
  if (!isLabelled)
    return;
  BasicBlock *block = blockAt({.number = statement});
  CreateBr(block);
  SetInsertPoint(block);
}

bool Emitter::finish() {
  Type *type = function_.getReturnType();
  Value *result = type->isVoidTy() ? nullptr : PoisonValue::get(type);
  for (unsigned index = 0; index < outputs_; ++index) {
    Value *output = contentsOf({.kind = Kind::Argument, .number = index});
    result = type->isStructTy() && !isSpoilt_ ? CreateInsertValue(result, output, index) : output;
  }
  if (!isSpoilt_)
    result ? CreateRet(result) : CreateRetVoid();
  return !isSpoilt_;
}

} // namespace cudalint::ptx
