// Lowers moves and integer arithmetic, which addresses and predicates are made of.
#include "analysis/ptx/Emitter.h"
#include "analysis/ptx/Lowerings.h"

#include <llvm/ADT/StringSwitch.h>

namespace cudalint::ptx {
namespace {

using namespace llvm;

/// The statement's type, if it has only one, no other modifiers than these, and this many operands.
std::optional<ScalarType> typeIf(const Statement &statement, size_t operands, ArrayRef<StringRef> modifiers = {}) {
  const std::vector<ScalarType> types = statement.types();
  if (types.size() != 1 || statement.operands.size() != operands || !statement.hasOnly(modifiers))
    return std::nullopt;
  return types[0];
}

/// PTX shifts everything out where LLVM's result would be undefined.
Value *shift(Emitter &ir, Instruction::BinaryOps opcode, Value *value, Value *amount) {
  Type *type = value->getType();
  Value *last = ir.getInt32(type->getIntegerBitWidth() - 1);
  Value *isWithin = ir.CreateICmpULE(amount, last);
  Value *shifted = ir.CreateBinOp(opcode, value, ir.CreateZExtOrTrunc(ir.CreateSelect(isWithin, amount, last), type));
  return opcode == Instruction::AShr ? shifted : ir.CreateSelect(isWithin, shifted, Constant::getNullValue(type));
}

Value *unary(Emitter &ir, StringRef name, Value *a) {
  if (name == "neg" || name == "not")
    return name == "neg" ? ir.CreateNeg(a) : ir.CreateNot(a);
  if (name == "abs" || name == "clz")
    return ir.CreateBinaryIntrinsic(name == "abs" ? Intrinsic::abs : Intrinsic::ctlz, a, ir.getFalse());
  if (name == "popc" || name == "brev")
    return ir.CreateUnaryIntrinsic(name == "popc" ? Intrinsic::ctpop : Intrinsic::bitreverse, a);
  return nullptr;
}

Value *binary(Emitter &ir, StringRef name, bool isSigned, Value *a, Value *b) {
  if (name == "min")
    return ir.CreateBinaryIntrinsic(isSigned ? Intrinsic::smin : Intrinsic::umin, a, b);
  if (name == "max")
    return ir.CreateBinaryIntrinsic(isSigned ? Intrinsic::smax : Intrinsic::umax, a, b);
  const auto opcode = StringSwitch<std::optional<Instruction::BinaryOps>>(name)
                          .Case("add", Instruction::Add)
                          .Case("sub", Instruction::Sub)
                          .Case("div", isSigned ? Instruction::SDiv : Instruction::UDiv)
                          .Case("rem", isSigned ? Instruction::SRem : Instruction::URem)
                          .Case("and", Instruction::And)
                          .Case("or", Instruction::Or)
                          .Case("xor", Instruction::Xor)
                          .Default(std::nullopt);
  return opcode ? ir.CreateBinOp(*opcode, a, b) : nullptr;
}

} // namespace

/// A vector on either side packs or unpacks, with its first element in the lowest bits.
bool lowerMove(Emitter &ir, const Statement &statement) {
  const std::optional<ScalarType> type = typeIf(statement, 2);
  if (!type)
    return false;
  const ArrayRef<Operand> targets = statement.operands[0].elements();
  const ArrayRef<Operand> sources = statement.operands[1].elements();
  if (type->bits % targets.size() || type->bits % sources.size())
    return false;
  Value *whole = nullptr;
  ScalarType piece = *type;
  piece.bits /= sources.size();
  for (const auto &[index, source] : enumerate(sources)) {
    Value *part = ir.CreateZExt(ir.read(source, piece), ir.getIntNTy(type->bits));
    whole = whole ? ir.CreateOr(whole, ir.CreateShl(part, index * piece.bits)) : part;
  }
  const unsigned bits = type->bits / targets.size();
  for (const auto &[index, target] : enumerate(targets))
    ir.write(target, ir.CreateTrunc(index ? ir.CreateLShr(whole, index * bits) : whole, ir.getIntNTy(bits)),
             type->isSigned);
  return true;
}

bool lowerConversion(Emitter &ir, const Statement &statement) {
  const std::vector<ScalarType> types = statement.types();
  if (types.size() != 2 || !types[0].isInteger() || !types[1].isInteger() || statement.operands.size() != 2 ||
      !statement.hasOnly({}))
    return false;
  Value *value = ir.read(statement.operands[1], types[1]);
  ir.write(statement.operands[0], ir.CreateIntCast(value, ir.getIntNTy(types[0].bits), types[1].isSigned),
           types[0].isSigned);
  return true;
}

/// The simulator gives an object the same address in every state space.
bool lowerAddressConversion(Emitter &ir, const Statement &statement) {
  const auto type = typeIf(statement, 2, {"to", "global", "shared", "shared::cta", "local", "const", "param"});
  if (type)
    ir.write(statement.operands[0], ir.read(statement.operands[1], *type));
  return type.has_value();
}

bool lowerSpaceTest(Emitter &ir, const Statement &statement) {
  const StringRef space = statement.oneOf({"global", "shared", "shared::cta", "local", "const"}).split(':').first;
  if (space.empty() || statement.operands.size() != 2)
    return false;
  Value *pointer = ir.address({.kind = Operand::Kind::Address, .parts = {statement.operands[1]}}, false);
  ir.write(statement.operands[0], ir.callIntrinsic("isspacep." + space, pointer));
  return true;
}

bool lowerInteger(Emitter &ir, const Statement &statement) {
  const StringRef name = statement.name();
  const ArrayRef<Operand> operands = statement.operands;
  const std::optional<ScalarType> type = typeIf(statement, operands.size() == 2 ? 2 : 3);
  if (!type || !type->isInteger())
    return false;
  Value *a = ir.read(operands[1], *type);
  Value *result = nullptr;
  if (operands.size() == 2)
    result = unary(ir, name, a);
  else if (name == "shl")
    result = shift(ir, Instruction::Shl, a, ir.readWord(operands[2]));
  else if (name == "shr")
    result = shift(ir, type->isSigned ? Instruction::AShr : Instruction::LShr, a, ir.readWord(operands[2]));
  else
    result = binary(ir, name, type->isSigned, a, ir.read(operands[2], *type));
  if (result)
    ir.write(operands[0], result, type->isSigned);
  return result != nullptr;
}

bool lowerProduct(Emitter &ir, const Statement &statement) {
  const bool adds = statement.name() == "mad";
  const std::optional<ScalarType> type = typeIf(statement, adds ? 4 : 3, {"lo", "hi", "wide"});
  const StringRef half = statement.oneOf({"lo", "hi", "wide"});
  if (!type || !type->isInteger() || half.empty() || (half != "lo" && type->bits > 32))
    return false;
  const auto factor = [&](const Operand &operand) {
    return ir.CreateIntCast(ir.read(operand, *type), ir.getIntNTy(type->bits * (half == "lo" ? 1 : 2)), type->isSigned);
  };
  Value *result = factor(statement.operands[1]);
  result = ir.CreateMul(result, factor(statement.operands[2]));
  if (half == "hi")
    result = ir.CreateTrunc(ir.CreateLShr(result, type->bits), ir.getIntNTy(type->bits));
  if (adds)
    result =
        ir.CreateAdd(result, ir.read(statement.operands[3], {result->getType()->getIntegerBitWidth(), type->isSigned}));
  ir.write(statement.operands[0], result, type->isSigned);
  return true;
}

bool lowerBitField(Emitter &ir, const Statement &statement) {
  const bool inserts = statement.name() == "bfi";
  const std::optional<ScalarType> type = typeIf(statement, inserts ? 5 : 4);
  if (!type || !type->isInteger() || type->isSigned)
    return false;
  const ArrayRef<Operand> operands = statement.operands;
  Value *a = ir.read(operands[1], *type);
  Value *start = ir.CreateAnd(ir.readWord(operands.drop_back().back()), 0xFF);
  Value *length = ir.CreateAnd(ir.readWord(operands.back()), 0xFF);
  Value *mask = ir.CreateNot(shift(ir, Instruction::Shl, Constant::getAllOnesValue(a->getType()), length));
  if (!inserts) {
    ir.write(operands[0], ir.CreateAnd(shift(ir, Instruction::LShr, a, start), mask));
    return true;
  }
  Value *field = shift(ir, Instruction::Shl, ir.CreateAnd(a, mask), start);
  Value *others = ir.CreateNot(shift(ir, Instruction::Shl, mask, start));
  ir.write(operands[0], ir.CreateOr(ir.CreateAnd(ir.read(operands[2], *type), others), field));
  return true;
}

/// In `setp.lt.and.s32 p|q, a, b, c`, `p` gets `a < b && c` and `q` gets `!(a < b) && c`.
bool lowerComparison(Emitter &ir, const Statement &statement) {
  const StringRef test = statement.oneOf({"eq", "ne", "lt", "lo", "le", "ls", "gt", "hi", "ge", "hs"});
  const StringRef logic = statement.oneOf({"and", "or", "xor"});
  const std::optional<ScalarType> type = typeIf(statement, logic.empty() ? 3 : 4, {test, logic});
  if (!type || !type->isInteger() || test.empty())
    return false;
  const auto predicate = StringSwitch<CmpInst::Predicate>(test)
                             .Case("eq", CmpInst::ICMP_EQ)
                             .Case("ne", CmpInst::ICMP_NE)
                             .Cases({"lt", "lo"}, CmpInst::ICMP_ULT)
                             .Cases({"le", "ls"}, CmpInst::ICMP_ULE)
                             .Cases({"gt", "hi"}, CmpInst::ICMP_UGT)
                             .Default(CmpInst::ICMP_UGE);
  Value *a = ir.read(statement.operands[1], *type);
  Value *b = ir.read(statement.operands[2], *type);
  Value *holds = ir.CreateICmp(type->isSigned ? ICmpInst::getSignedPredicate(predicate) : predicate, a, b);
  Value *other = logic.empty() ? nullptr : ir.readPredicate(statement.operands[3]);
  for (const auto &[index, target] : enumerate(statement.operands[0].elements())) {
    Value *own = index ? ir.CreateNot(holds) : holds;
    ir.write(target, other ? binary(ir, logic, false, own, other) : own);
  }
  return true;
}

bool lowerSelection(Emitter &ir, const Statement &statement) {
  const std::optional<ScalarType> type = typeIf(statement, 4);
  if (!type)
    return false;
  Value *ifTrue = ir.read(statement.operands[1], *type);
  Value *ifFalse = ir.read(statement.operands[2], *type);
  ir.write(statement.operands[0], ir.CreateSelect(ir.readPredicate(statement.operands[3]), ifTrue, ifFalse),
           type->isSigned);
  return true;
}

} // namespace cudalint::ptx
