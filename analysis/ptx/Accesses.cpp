// Lowers loads, stores, atomics and asynchronous copies.
#include "analysis/ptx/Calls.h"
#include "analysis/ptx/Emitter.h"
#include "analysis/ptx/Lowerings.h"

#include <llvm/ADT/StringSwitch.h>

namespace cudalint::ptx {
namespace {

using namespace llvm;

constexpr unsigned kMatrixRowBytes = 16;

/// The type of an access, unless it may be to another block's memory or to a parameter.
std::optional<ScalarType> typeOfAccess(const Statement &statement, size_t leastOperands) {
  const std::vector<ScalarType> types = statement.types();
  if (types.size() != 1 || types[0].bits < 8 || statement.operands.size() < leastOperands ||
      statement.has("shared::cluster") || StringRef(statement.opcode).contains(".param"))
    return std::nullopt;
  return types[0];
}

Value *addressOf(Emitter &ir, const Statement &statement, size_t operand) {
  return ir.address(statement.operands[operand], statement.has("shared") || statement.has("shared::cta"));
}

/// Loads `count` elements into `registers`, or stores them from there.
Instruction *transfer(Emitter &ir, bool isLoad, Value *pointer, ArrayRef<Operand> registers, ScalarType element,
                      unsigned count) {
  Type *type = ir.getIntNTy(element.bits);
  type = count > 1 ? FixedVectorType::get(type, count) : type;
  const Align alignment(element.bits / 8 * count);
  Instruction *access = nullptr;
  if (isLoad) {
    access = ir.CreateAlignedLoad(type, pointer, alignment);
    for (const auto &[index, target] : enumerate(registers))
      ir.write(target, count > 1 ? ir.CreateExtractElement(access, index) : access, element.isSigned);
  } else {
    Value *whole = PoisonValue::get(type);
    for (const auto &[index, source] : enumerate(registers))
      whole = count > 1 ? ir.CreateInsertElement(whole, ir.read(source, element), index) : ir.read(source, element);
    access = ir.CreateAlignedStore(whole, pointer, alignment);
  }
  mark(*access, {kPtxMark});
  return access;
}

template <typename Access> void setOrdering(Access *access, const Statement &statement) {
  if (!access)
    return;
  access->setVolatile(statement.has("volatile"));
  if (!statement.oneOf({"relaxed", "acquire", "release"}).empty())
    access->setAtomic(AtomicOrdering::Monotonic);
}

} // namespace

bool lowerLoadOrStore(Emitter &ir, const Statement &statement) {
  const bool isLoad = statement.name() != "st";
  const std::optional<ScalarType> type = typeOfAccess(statement, 2);
  const unsigned count = statement.has("v8") ? 8 : statement.has("v4") ? 4 : statement.has("v2") ? 2 : 1;
  if (!type || statement.operands[isLoad ? 0 : 1].elements().size() != count)
    return false;
  Instruction *access = transfer(ir, isLoad, addressOf(ir, statement, isLoad ? 1 : 0),
                                 statement.operands[isLoad ? 0 : 1].elements(), *type, count);
  setOrdering(dyn_cast<LoadInst>(access), statement);
  setOrdering(dyn_cast<StoreInst>(access), statement);
  return true;
}

AtomicRMWInst::BinOp atomicNamed(StringRef name, bool isSigned) {
  return StringSwitch<AtomicRMWInst::BinOp>(name)
      .Case("exch", AtomicRMWInst::Xchg)
      .Case("and", AtomicRMWInst::And)
      .Case("or", AtomicRMWInst::Or)
      .Case("xor", AtomicRMWInst::Xor)
      .Case("inc", AtomicRMWInst::UIncWrap)
      .Case("dec", AtomicRMWInst::UDecWrap)
      .Case("min", isSigned ? AtomicRMWInst::Min : AtomicRMWInst::UMin)
      .Case("max", isSigned ? AtomicRMWInst::Max : AtomicRMWInst::UMax)
      .Default(AtomicRMWInst::Add);
}

/// `red` is `atom` without the result. Reals are added as integers: the simulator never knows an atomic's sum.
bool lowerAtomic(Emitter &ir, const Statement &statement) {
  const size_t place = statement.name() == "atom" ? 1 : 0;
  const StringRef name = statement.oneOf({"cas", "exch", "add", "and", "or", "xor", "inc", "dec", "min", "max"});
  const std::optional<ScalarType> type = typeOfAccess(statement, place + (name == "cas" ? 3 : 2));
  if (!type || name.empty() || !statement.oneOf({"v2", "v4", "v8"}).empty())
    return false;
  Value *pointer = addressOf(ir, statement, place);
  Value *operand = ir.read(statement.operands[place + 1], *type);
  const Align alignment(type->bits / 8);
  constexpr AtomicOrdering kOrder = AtomicOrdering::Monotonic;
  Instruction *access = nullptr;
  if (name == "cas")
    access = ir.CreateAtomicCmpXchg(pointer, operand, ir.read(statement.operands[place + 2], *type), alignment, kOrder,
                                    kOrder);
  else
    access = ir.CreateAtomicRMW(atomicNamed(name, type->isSigned || type->isReal), pointer, operand, alignment, kOrder);
  mark(*access, {kPtxMark});
  if (place)
    ir.write(statement.operands[0], name == "cas" ? ir.CreateExtractValue(access, 0) : access, type->isSigned);
  return true;
}

/// Each matrix takes the addresses of its eight rows from the next eight lanes.
bool lowerMatrix(Emitter &ir, const Statement &statement) {
  const bool isLoad = statement.name() == "ldmatrix";
  const unsigned matrices = statement.has("x4") ? 4 : statement.has("x2") ? 2 : 1;
  if (statement.operands.size() != 2 || !statement.has("m8n8") ||
      statement.operands[isLoad ? 0 : 1].elements().size() != matrices)
    return false;
  ir.emitIf(ir.CreateICmpULT(ir.callIntrinsic("read.ptx.sreg.laneid", {}), ir.getInt32(8 * matrices)), [&] {
    mark(*transfer(ir, isLoad, ir.address(statement.operands[isLoad ? 1 : 0], true),
                   statement.operands[isLoad ? 0 : 1].elements(), {32}, kMatrixRowBytes / 4),
         {kMatrixMark});
  });
  return true;
}

bool lowerAsyncCopy(Emitter &ir, const Statement &statement) {
  if (statement.operands.size() < 3)
    return false;
  Value *to = ir.address(statement.operands[0], true);
  Value *from = ir.address(statement.operands[1], false);
  // The whole size is written, also where a shorter source is filled with zeros. No piece is wider than the copy.
  Value *size = ir.read(statement.operands[2], {64});
  Instruction *copy = ir.CreateMemCpy(to, Align(kMatrixRowBytes), from, Align(kMatrixRowBytes), size);
  mark(*copy, {kPtxMark, kAsyncMark});
  if (statement.operands.size() > (statement.has("L2::cache_hint") ? 4 : 3) &&
      ir.read(statement.operands[3], {64}) != size)
    mark(*copy, {kPartialMark});
  if (statement.has("cg"))
    mark(*copy, {kUnbankedMark});
  return true;
}

} // namespace cudalint::ptx
