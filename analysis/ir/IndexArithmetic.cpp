#include "analysis/ir/IndexArithmetic.h"

#include "analysis/ptx/Calls.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PatternMatch.h>

namespace cudalint {
namespace {

using namespace llvm;

constexpr unsigned kDeepest = 12;

bool isIndexType(const Type &type) { return type.isPointerTy() || type.isIntegerTy(32) || type.isIntegerTy(64); }

bool isSum(const Instruction &instruction) {
  return isa<GetElementPtrInst, SExtInst, ZExtInst, TruncInst, AddrSpaceCastInst, FreezeInst>(instruction) ||
         is_contained({Instruction::Add, Instruction::Sub}, instruction.getOpcode());
}

bool isProduct(const Instruction &instruction) {
  return is_contained({Instruction::Mul, Instruction::Shl}, instruction.getOpcode());
}

bool isCallOf(const Value &value, std::initializer_list<Operation> operations) {
  const auto *call = dyn_cast<CallBase>(&value);
  return call && is_contained(operations, classifyCall(*call).operation);
}

/// A lower bound may have been put on it.
bool isLoadedIndex(const Value &value, const MemoryObjects &objects) {
  if (const auto *choice = dyn_cast<PHINode>(&value); choice && choice->getNumIncomingValues() == 2)
    for (const unsigned side : {0, 1})
      if (isa<ConstantInt>(choice->getIncomingValue(side)) && !isa<PHINode>(choice->getIncomingValue(1 - side)))
        return isLoadedIndex(*choice->getIncomingValue(1 - side), objects);
  if (const auto *load = dyn_cast<LoadInst>(&value))
    return objects.mayPointTo(load->getPointerOperand(), Space::Global);
  if (isCallOf(value, {Operation::SMax}))
    return any_of(cast<CallBase>(value).args(), [&](const Use &each) { return isLoadedIndex(*each, objects); });
  return isa<SExtInst, TruncInst, FreezeInst>(value) && isLoadedIndex(*cast<User>(value).getOperand(0), objects);
}

/// Whether it is one of the kernel's arguments, give or take a constant.
bool isFromArgument(const Value &value) {
  const auto *step = dyn_cast<Instruction>(&value);
  if (!step)
    return isa<Argument>(value);
  if (isa<LoadInst>(step)) {
    const auto *record = dyn_cast<Argument>(step->getOperand(0)->stripInBoundsConstantOffsets());
    return record && record->hasByValAttr();
  }
  return isSum(*step) && all_of(drop_begin(step->operand_values()), IsaPred<Constant>) &&
         isFromArgument(*step->getOperand(0));
}

bool isFixed(const Value &value, const Loop &loop, unsigned depth) {
  const auto *step = dyn_cast<Instruction>(&value);
  if (!step || !loop.contains(step))
    return true;
  if (const auto *call = dyn_cast<CallBase>(step);
      call && !is_contained({CallKind::Pure, CallKind::SpecialRegister}, classifyCall(*call).kind))
    return false;
  return depth < kDeepest && !isa<PHINode>(step) && !step->isAtomic() && !step->isVolatile() &&
         all_of(step->operand_values(), [&](const Value *each) { return isFixed(*each, loop, depth + 1); });
}

bool isCounter(const PHINode &phi, const Loop &loop) {
  const Value *value = phi.getIncomingValueForBlock(loop.getLoopLatch());
  while (value != &phi) {
    const auto *step = dyn_cast<Instruction>(value);
    if (!step || !isSum(*step))
      return false;
    const unsigned moving = step->getOpcode() == Instruction::Add && isFixed(*step->getOperand(0), loop, 0) ? 1 : 0;
    for (const Use &operand : step->operands())
      if (operand.getOperandNo() != moving && !isFixed(*operand, loop, 0))
        return false;
    value = step->getOperand(moving);
  }
  return true;
}

bool advancesEvenly(const Value &value, const Loop &loop, unsigned depth) {
  if (isFixed(value, loop, 0))
    return true;
  const auto &step = cast<Instruction>(value);
  if (const auto *phi = dyn_cast<PHINode>(&step))
    return phi->getParent() == loop.getHeader() && loop.getLoopLatch() && isCounter(*phi, loop);
  const bool isScaled = isProduct(step) && (isFixed(*step.getOperand(1), loop, 0) ||
                                            (step.isCommutative() && isFixed(*step.getOperand(0), loop, 0)));
  return depth < kDeepest && (isSum(step) || isScaled) &&
         all_of(step.operand_values(), [&](const Value *each) { return advancesEvenly(*each, loop, depth + 1); });
}

} // namespace

void IndexArithmetic::add(const Value &pointer) {
  for (SmallVector<const Value *> pending{&pointer}; !pending.empty();) {
    const auto *step = dyn_cast<Instruction>(pending.pop_back_val());
    if (!step)
      continue;
    if (!isIndexType(*step->getType()) || !(isSum(*step) || isProduct(*step) || isa<PHINode>(step)))
      inputs_.insert(step);
    else if (parts_.insert(step).second)
      append_range(pending, step->operand_values());
  }
}

std::optional<DataBound> IndexArithmetic::boundBy(const Instruction &test, const MemoryObjects &objects) const {
  const auto *comparison = dyn_cast<ICmpInst>(&test);
  if (comparison ? !comparison->isRelational() : !isCallOf(test, {Operation::SMin, Operation::UMin}))
    return std::nullopt;
  for (const unsigned side : {0, 1}) {
    const Value *data = test.getOperand(side), *bound = test.getOperand(1 - side);
    const Value *index = comparison ? data : &test;
    if (!(inputs_.contains(index) || contains(*index)) || !isLoadedIndex(*data, objects) || !isFromArgument(*bound))
      continue;
    const CmpInst::Predicate relation = !comparison ? CmpInst::ICMP_SLE
                                        : side      ? comparison->getSwappedPredicate()
                                                    : comparison->getPredicate();
    return DataBound{data, bound, ICmpInst::isLT(relation) || ICmpInst::isGE(relation)};
  }
  return std::nullopt;
}

bool IndexArithmetic::hasChoice(const LoopInfo &loops) const {
  return any_of(concat<const Value *const>(parts_, inputs_), [&](const Value *part) {
    const auto *phi = dyn_cast<PHINode>(part);
    return isa<SelectInst>(part) || (phi && phi->getNumIncomingValues() > 1 && !loops.isLoopHeader(phi->getParent())) ||
           isCallOf(*part, {Operation::SMin, Operation::UMin, Operation::SMax, Operation::UMax});
  });
}

bool isScrambled(const Value &value) {
  using namespace PatternMatch;
  SetVector<const Value *> steps;
  steps.insert(&value);
  unsigned mixes = 0;
  for (size_t next = 0; next < steps.size(); ++next) {
    const Value *step = steps[next], *mixed = nullptr;
    if (const APInt *factor = nullptr;
        match(step, m_c_Mul(m_Value(), m_APInt(factor))) && (*factor)[0] && factor->getSignificantBits() > 20)
      return true;
    if (match(step, m_c_Xor(m_Value(mixed), m_Shift(m_Deferred(mixed), m_ConstantInt()))))
      ++mixes;
    if (isa<BinaryOperator, CastInst, PHINode, SelectInst, GetElementPtrInst, FreezeInst>(step))
      steps.insert_range(cast<User>(step)->operand_values());
  }
  return mixes > 1;
}

bool advancesEvenly(const Value &value, const Loop &loop) { return advancesEvenly(value, loop, 0); }

} // namespace cudalint
