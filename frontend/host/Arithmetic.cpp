// Conversions and binary operations on the values of host code, known or not.
#include "frontend/host/Interpreter.h"

#include <clang/AST/ASTContext.h>

#include <cmath>

namespace cudalint {
namespace {

using namespace clang;
using Kind = HostValue::Kind;

template <typename Number> std::optional<HostValue> compare(BinaryOperatorKind operation, Number a, Number b) {
  switch (operation) {
  case BO_LT: return HostValue::ofInteger(a < b);
  case BO_GT: return HostValue::ofInteger(a > b);
  case BO_LE: return HostValue::ofInteger(a <= b);
  case BO_GE: return HostValue::ofInteger(a >= b);
  case BO_EQ: return HostValue::ofInteger(a == b);
  case BO_NE: return HostValue::ofInteger(a != b);
  default: return std::nullopt;
  }
}

std::optional<HostValue> computeReal(BinaryOperatorKind operation, double a, double b) {
  switch (operation) {
  case BO_Add: return HostValue::ofReal(a + b);
  case BO_Sub: return HostValue::ofReal(a - b);
  case BO_Mul: return HostValue::ofReal(a * b);
  case BO_Div: return b != 0 ? std::optional(HostValue::ofReal(a / b)) : std::nullopt;
  default: return compare(operation, a, b);
  }
}

template <typename Integer>
std::optional<HostValue> computeInteger(BinaryOperatorKind operation, Integer a, Integer b) {
  const auto wrapping = [](uint64_t bits) { return HostValue::ofInteger(static_cast<int64_t>(bits)); };
  const uint64_t bits = a;
  switch (operation) {
  case BO_Add: return wrapping(bits + b);
  case BO_Sub: return wrapping(bits - b);
  case BO_Mul: return wrapping(bits * b);
  case BO_Div: return b > 0 ? std::optional(wrapping(a / b)) : std::nullopt;
  case BO_Rem: return b > 0 ? std::optional(wrapping(a % b)) : std::nullopt;
  case BO_Shl: return wrapping(bits << (b & 63));
  case BO_Shr: return wrapping(a >> (b & 63));
  case BO_And: return wrapping(a & b);
  case BO_Or: return wrapping(a | b);
  case BO_Xor: return wrapping(a ^ b);
  default: return compare(operation, a, b);
  }
}

/// Null for an operation that has no formula.
TermPtr formulaOf(BinaryOperatorKind operation, const TermPtr &a, const TermPtr &b, NumberType type) {
  switch (operation) {
  case BO_Add: return makeTerm(TermKind::Add, type, {a, b});
  case BO_Sub: return makeTerm(TermKind::Sub, type, {a, b});
  case BO_Mul: return makeTerm(TermKind::Mul, type, {a, b});
  case BO_Div: return makeTerm(TermKind::Div, type, {a, b});
  case BO_Rem: return makeTerm(TermKind::Rem, type, {a, b});
  case BO_Shl: return makeTerm(TermKind::Shl, type, {a, b});
  case BO_Shr: return makeTerm(TermKind::Shr, type, {a, b});
  case BO_And: return makeTerm(TermKind::And, type, {a, b});
  case BO_Or: return makeTerm(TermKind::Or, type, {a, b});
  case BO_Xor: return makeTerm(TermKind::Xor, type, {a, b});
  case BO_LT: return makeTerm(TermKind::Less, kTruthType, {a, b});
  case BO_GT: return makeTerm(TermKind::Less, kTruthType, {b, a});
  case BO_LE: return negation(formulaOf(BO_GT, a, b, type));
  case BO_GE: return negation(formulaOf(BO_LT, a, b, type));
  case BO_EQ: return makeTerm(TermKind::Equal, kTruthType, {a, b});
  case BO_NE: return negation(formulaOf(BO_EQ, a, b, type));
  default: return nullptr;
  }
}

/// Whether an address gives the same result as its offset in its allocation does.
bool testsAlignment(BinaryOperatorKind operation, int64_t operand) {
  constexpr int64_t kAllocationAlignment = 256;
  return operation == BO_And ? operand >= 0 && operand < kAllocationAlignment
                             : operation == BO_Rem && operand > 0 && kAllocationAlignment % operand == 0;
}

HostValue offsetOf(const HostValue &pointer) {
  return pointer.term->head.kind == TermKind::Number
             ? HostValue::ofInteger(pointer.integer)
             : HostValue{.symbol = pointer.term->identity, .term = pointer.term};
}

} // namespace

NumberType numberTypeOf(QualType type, const ASTContext &context) {
  if (type->isRealFloatingType())
    return {static_cast<uint8_t>(context.getTypeSize(type) == 32 ? 32 : 64), true, true};
  if (!type->isIntegralOrEnumerationType() || type->isIncompleteType())
    return {64};
  return {static_cast<uint8_t>(std::min(context.getIntWidth(type), 64U)), type->isSignedIntegerOrEnumerationType()};
}

HostValue Interpreter::convert(const HostValue &value, QualType type) const {
  const bool isNumber = value.is(Kind::Integer) || value.is(Kind::Real);
  if (value.is(Kind::Unknown) && (type->isIntegralOrEnumerationType() || type->isRealFloatingType())) {
    // What a test shows of a number that was cut this short does not hold for the whole.
    const unsigned bits = numberTypeOf(type, context_).bits;
    HostValue converted = bits < 32 ? HostValue::derivedFrom(CK_IntegralCast + (bits << 8), value, {}) : value;
    converted.term = makeTerm(TermKind::Convert, numberTypeOf(type, context_), {value.formula()});
    return converted;
  }
  if (type->isBooleanType())
    return HostValue::ofInteger(!isNumber || value.integer != 0 || value.real != 0 ? 1 : 0);
  if (isNumber && type->isRealFloatingType()) {
    const double real = value.is(Kind::Real) ? value.real : static_cast<double>(value.integer);
    return HostValue::ofReal(context_.getTypeSize(type) == 32 ? static_cast<float>(real) : real);
  }
  if (!isNumber || !type->isIntegralOrEnumerationType())
    return value;
  if (!(std::fabs(value.real) < 0x1p62))
    return HostValue::derivedFrom(CK_FloatingToIntegral, value, {});
  const uint64_t bits = value.is(Kind::Real) ? static_cast<int64_t>(value.real) : value.integer;
  return HostValue::ofInteger(numberTypeOf(type, context_).wrap(bits));
}

HostValue Interpreter::compute(BinaryOperatorKind operation, const HostValue &left, const HostValue &right,
                               QualType type, QualType operands) {
  // Narrower numbers that are unsigned fit a signed one.
  const bool isUnsigned = numberTypeOf(operands.isNull() ? type : operands, context_) == NumberType{64, false};
  return forEachAlternative(left, right, [&](const HostValue &a, const HostValue &b) {
    std::optional<HostValue> result;
    if (a.is(Kind::Integer) && b.is(Kind::Integer))
      result = isUnsigned ? computeInteger<uint64_t>(operation, a.integer, b.integer)
                          : computeInteger(operation, a.integer, b.integer);
    else if (a.is(Kind::Real) && b.is(Kind::Real))
      result = computeReal(operation, a.real, b.real);
    else if (a.is(Kind::Function) && b.is(Kind::Function))
      result = compare(operation, a.function->getCanonicalDecl(), b.function->getCanonicalDecl());
    else if (BinaryOperator::isEqualityOp(operation) && (a.is(Kind::Allocation) || a.is(Kind::Unknown)) && a == b)
      result = compare(operation, 0, 0);
    if (result)
      return convert(*result, type);
    if (a.is(Kind::Allocation) && b.is(Kind::Integer) && testsAlignment(operation, b.integer))
      return compute(operation, offsetOf(a), b, type);
    // Several pointers are tested at once by way of their union.
    if (a.is(Kind::Allocation) && b.is(Kind::Allocation) && operation == BO_Or)
      return HostValue{.kind = Kind::Allocation, .symbol = ++symbols_, .term = numberTerm(0)}.advanced(
          compute(BO_Or, offsetOf(a), offsetOf(b), type).formula());
    if (a.is(Kind::Allocation) && type->isPointerType())
      return advance(a, operation, b, type->getPointeeType());
    if (a.is(Kind::Address) || b.is(Kind::Address))
      return type->isPointerType() ? anyNeighbourOf(a.is(Kind::Address) ? a : b) : unknown();
    HostValue derived = HostValue::derivedFrom(operation, a, b);
    if (!type->isPointerType())
      derived.term = formulaOf(operation, a.formula(), b.formula(), numberTypeOf(type, context_));
    if (operation == BO_EQ && a.is(Kind::Unknown) && b.is(Kind::Integer))
      equalities_[derived.symbol] = {a.symbol, b.integer};
    return derived;
  });
}

} // namespace cudalint
