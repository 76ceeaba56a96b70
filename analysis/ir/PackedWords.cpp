#include "analysis/ir/PackedWords.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>

namespace cudalint {
namespace {

using namespace llvm;
using namespace PatternMatch;

constexpr unsigned kWordBits = 32, kDeepest = 24;

enum class Half : uint8_t { Low, High };

bool isZero(Value *word) { return word && match(word, m_Zero()); }

/// Null unless the half of the 64-bit value is a constant, or a value that exists already.
Value *wordOf(Value *packed, Half half, unsigned depth = 0) {
  if (!packed || depth > kDeepest)
    return nullptr;
  Type *word = Type::getIntNTy(packed->getContext(), kWordBits);
  Value *zero = Constant::getNullValue(word), *left = nullptr, *right = nullptr;
  const auto of = [&](Value *value, Half which) { return wordOf(value, which, depth + 1); };
  if (auto *field = dyn_cast<ExtractValueInst>(packed))
    return of(FindInsertedValue(field->getAggregateOperand(), field->getIndices()), half);
  if (match(packed, m_CombineOr(m_IntToPtr(m_Value(left)), m_PtrToInt(m_Value(left)))))
    return of(left, half);
  if (!packed->getType()->isIntegerTy(2 * kWordBits))
    return nullptr;
  if (const APInt *number = nullptr; match(packed, m_APInt(number)))
    return ConstantInt::get(word, number->extractBits(kWordBits, half == Half::High ? kWordBits : 0));
  if (match(packed, m_ZExt(m_Value(left))) && left->getType() == word)
    return half == Half::High ? zero : left;
  if (match(packed, m_Shl(m_Value(left), m_SpecificInt(kWordBits))))
    return half == Half::High ? of(left, Half::Low) : zero;
  if (match(packed, m_LShr(m_Value(left), m_SpecificInt(kWordBits))))
    return half == Half::High ? zero : of(left, Half::High);
  if (match(packed, m_And(m_Value(left), m_Value(right)))) {
    Value *mask = of(right, half);
    return isZero(mask) ? zero : mask && match(mask, m_AllOnes()) ? of(left, half) : nullptr;
  }
  if (match(packed, m_Or(m_Value(left), m_Value(right)))) {
    Value *first = of(left, half), *second = first ? of(right, half) : nullptr;
    return isZero(first) ? second : isZero(second) ? first : nullptr;
  }
  return nullptr;
}

} // namespace

Value *unpackedWord(Instruction &instruction) {
  Value *packed = nullptr;
  if (!instruction.getType()->isIntegerTy(kWordBits) ||
      !match(&instruction, m_Trunc(m_CombineOr(m_LShr(m_Value(packed), m_SpecificInt(kWordBits)), m_Value(packed)))))
    return nullptr;
  const bool isPointerToo =
      isa<PtrToIntInst>(packed) || (isa<Instruction>(packed) && any_of(packed->users(), IsaPred<IntToPtrInst>));
  return isPointerToo ? wordOf(instruction.getOperand(0), Half::Low) : nullptr;
}

} // namespace cudalint
