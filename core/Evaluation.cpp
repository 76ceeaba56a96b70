#include "core/Evaluation.h"

#include <llvm/Support/MathExtras.h>

#include <cmath>
#include <functional>

namespace cudalint {
namespace {

using State = TermValue::State;

constexpr TermValue kUndefined{State::Undefined};

TermValue ofTruth(bool holds) { return {State::Integer, holds ? 1 : 0}; }

TermValue wrapped(uint64_t bits, NumberType type) {
  if (type.bits == 1)
    return ofTruth(bits != 0);
  return {State::Integer, type.wrap(bits)};
}

TermValue ofReal(double real, NumberType type) {
  if (type.bits == 1)
    return ofTruth(real != 0);
  if (!(std::fabs(real) < 0x1p62))
    return kUndefined;
  return type.isReal ? TermValue{State::Real, 0, type.bits == 32 ? static_cast<float>(real) : real}
                     : wrapped(static_cast<int64_t>(real), type);
}

TermValue computeReal(const Term &term, double a, double b) {
  switch (term.kind) {
  case TermKind::Add: return ofReal(a + b, term.type);
  case TermKind::Sub: return ofReal(a - b, term.type);
  case TermKind::Mul: return ofReal(a * b, term.type);
  case TermKind::Div: return b != 0 ? ofReal(a / b, term.type) : kUndefined;
  case TermKind::Less: return ofTruth(a < b);
  case TermKind::Equal: return ofTruth(a == b);
  case TermKind::Convert: return ofReal(a, term.type);
  default: return term.kind >= TermKind::Ceil ? ofReal(applyMathFunction(term.kind, a, b), term.type) : TermValue();
  }
}

TermValue computeInteger(const Term &term, int64_t a, int64_t b) {
  // An unsigned number that wraps is no size either.
  const auto exact = [&](bool overflows, int64_t result) {
    const TermValue value = wrapped(result, term.type);
    return overflows || (value.integer != result && term.type.bits >= 32) ? kUndefined : value;
  };
  // A number such as `SIZE_MAX` is held as a negative one.
  const auto divide = [&](auto operation) {
    return wrapped(term.type.isSigned ? operation(a, b) : operation(static_cast<uint64_t>(a), b), term.type);
  };
  int64_t result = 0;
  bool overflows = false;
  switch (term.kind) {
  case TermKind::Add: overflows = llvm::AddOverflow(a, b, result); break;
  case TermKind::Sub: overflows = llvm::SubOverflow(a, b, result); break;
  case TermKind::Mul: overflows = llvm::MulOverflow(a, b, result); break;
  case TermKind::Shl: overflows = b < 0 || b > 62 || llvm::MulOverflow(a, int64_t{1} << b, result); break;
  case TermKind::Div: return b > 0 ? divide(std::divides()) : kUndefined;
  case TermKind::Rem: return b > 0 ? divide(std::modulus()) : kUndefined;
  case TermKind::Shr:
    return b >= 0 && b < 64 ? divide([](auto bits, auto count) { return bits >> count; }) : kUndefined;
  case TermKind::And: return wrapped(a & b, term.type);
  case TermKind::Or: return wrapped(a | b, term.type);
  case TermKind::Xor: return wrapped(a ^ b, term.type);
  case TermKind::Less: return ofTruth(a < b);
  case TermKind::Equal: return ofTruth(a == b);
  case TermKind::Convert: return wrapped(a, term.type);
  default: return {};
  }
  return exact(overflows, result);
}

} // namespace

TermValue Evaluation::of(TermId id) {
  if (!values_[id])
    values_[id] = compute(family_.terms[id]);
  return *values_[id];
}

/// The terms whose result may be known although an operand is not.
TermValue Evaluation::decide(const Term &term) {
  const TermValue first = of(term.operands[0]);
  if (first.state == State::Undefined)
    return first;
  if (term.kind == TermKind::Select)
    return first.isKnown() ? of(term.operands[first.isTrue() ? 1 : 2]) : TermValue();
  const bool isEither = term.kind == TermKind::Either;
  if (first.isKnown() && first.isTrue() == isEither)
    return ofTruth(isEither);
  const TermValue second = of(term.operands[1]);
  if (term.kind == TermKind::Rather)
    return second.isFalse() ? ofTruth(true) : TermValue();
  if (second.isKnown() && (first.isKnown() || second.isTrue() == isEither))
    return ofTruth(second.isTrue());
  return first.isKnown() ? second : TermValue();
}

TermValue Evaluation::compute(const Term &term) {
  switch (term.kind) {
  case TermKind::Unknown: return {};
  case TermKind::Input: return point_[term.integer] ? TermValue{State::Integer, *point_[term.integer]} : TermValue();
  case TermKind::Number: return {term.type.isReal ? State::Real : State::Integer, term.integer, term.real};
  case TermKind::Both:
  case TermKind::Either:
  case TermKind::Rather:
  case TermKind::Select: return decide(term);
  default: break;
  }
  const TermValue a = of(term.operands[0]);
  const TermValue b = term.kind == TermKind::Not || term.kind == TermKind::Convert ? a : of(term.operands[1]);
  if (!a.isKnown() || !b.isKnown())
    return a.state == State::Undefined || b.state == State::Undefined ? kUndefined : TermValue();
  if (term.kind == TermKind::Not)
    return ofTruth(a.isFalse());
  // A limit such as `SIZE_MAX` is held as a negative number.
  const auto isUnsigned = [&](TermId operand) { return family_.terms[operand].type == NumberType{64, false}; };
  if (term.kind == TermKind::Less && (isUnsigned(term.operands[0]) || isUnsigned(term.operands[1])))
    return ofTruth(static_cast<uint64_t>(a.integer) < static_cast<uint64_t>(b.integer));
  return term.type.isReal || a.state == State::Real || b.state == State::Real
             ? computeReal(term, a.asReal(), b.asReal())
             : computeInteger(term, a.integer, b.integer);
}

std::optional<int64_t> Evaluation::integerOf(TermId id) {
  const TermValue value = of(id);
  return value.state == State::Integer ? std::optional(value.integer) : std::nullopt;
}

std::optional<Dim3> Evaluation::shapeOf(const std::array<TermId, 3> &sizes) {
  std::array<uint32_t, 3> values{};
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    const int64_t size = integerOf(sizes[axis]).value_or(0);
    if (size <= 0 || size > INT32_MAX)
      return std::nullopt;
    values[axis] = size;
  }
  return Dim3{values[0], values[1], values[2]};
}

Launch Evaluation::complete(Launch written) {
  written.families.clear();
  written.place = family_.place.line ? family_.place : written.place;
  written.block = written.block ? written.block : shapeOf(family_.block);
  written.grid = written.grid ? written.grid : shapeOf(family_.grid);
  if (const std::optional<int64_t> bytes = integerOf(family_.sharedBytes); bytes && !written.dynamicSharedBytes)
    written.dynamicSharedBytes = *bytes;
  for (const auto &[parameter, offset, term] : family_.arguments)
    if (const std::optional<int64_t> value = integerOf(term); value && !written.argumentAt(parameter, offset))
      written.arguments.push_back({parameter, offset, value});
  for (const BufferTerm &buffer : family_.buffers)
    for (LaunchArgument &argument : written.arguments)
      if (argument.parameter == buffer.parameter && argument.offset == buffer.offset) {
        if (const std::optional<int64_t> bytes = integerOf(buffer.bytes); bytes >= 0)
          argument.bytes = *bytes;
        argument.start = integerOf(buffer.start);
      }
  return written;
}

} // namespace cudalint
