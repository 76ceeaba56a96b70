#include "analysis/values/ThreadValue.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <optional>

namespace cudalint {
namespace {

using enum Operation;

ThreadValue truth(bool value) { return value ? kTrue : 0; }

[[gnu::always_inline]] inline bool isCommutative(Operation operation) {
  switch (operation) {
  case Mul:
  case And:
  case Or:
  case Xor:
  case Eq:
  case Ne:
  case SMin:
  case SMax:
  case UMin:
  case UMax:
  case FAdd:
  case FMul:
  case FMin:
  case FMax: return true;
  default: return false;
  }
}

/// Commutative operations hash their operands in one order, so a butterfly reduction ends equal in every thread.
[[gnu::always_inline]] inline ThreadValue unknownResult(Operation operation, ThreadValue a, ThreadValue b) {
  if (isCommutative(operation) && a > b)
    std::swap(a, b);
  return unknownFrom(unknownFrom(a, static_cast<uint64_t>(operation)), b);
}

/// Both widths of real share the bits of a `float`, which fit among the known values.
double realOf(ThreadValue value) { return std::bit_cast<float>(static_cast<uint32_t>(value)); }

[[gnu::always_inline]] inline std::optional<ThreadValue> evaluateReal(Operation operation, unsigned width,
                                                                      ThreadValue a, ThreadValue b) {
  const double x = realOf(a);
  const double y = realOf(b);
  switch (operation) {
  case FAdd: return valueOfReal(x + y, width);
  case FSub: return valueOfReal(x - y, width);
  case FMul: return valueOfReal(x * y, width);
  case FDiv: return valueOfReal(x / y, width);
  case FNeg: return valueOfReal(-x, width);
  case FEq: return truth(x == y);
  case FNe: return truth(x != y);
  case FLt: return truth(x < y);
  case FLe: return truth(x <= y);
  case FMin: return valueOfReal(std::fmin(x, y), width);
  case FMax: return valueOfReal(std::fmax(x, y), width);
  case Floor: return valueOfReal(std::floor(x), width);
  case Ceil: return valueOfReal(std::ceil(x), width);
  case Sqrt: return valueOfReal(std::sqrt(x), width);
  case Log2: return valueOfReal(std::log2(x), width);
  case Exp2: return valueOfReal(std::exp2(x), width);
  case Pow: return valueOfReal(std::pow(x, y), width);
  case SignedToReal: return valueOfReal(static_cast<double>(static_cast<int64_t>(a)), width);
  case RealToReal: return valueOfReal(x, width);
  case RealToInteger:
    if (std::fabs(x) < static_cast<double>(kKnownLimit))
      return signExtend(static_cast<int64_t>(x), width);
    return std::nullopt;
  default: return std::nullopt;
  }
}

[[gnu::always_inline]] inline std::optional<uint64_t> evaluateInteger(Operation operation, unsigned width,
                                                                      ThreadValue a, ThreadValue b) {
  const auto sa = static_cast<int64_t>(a);
  const auto sb = static_cast<int64_t>(b);
  const uint64_t ua = zeroExtend(a, width);
  const uint64_t ub = zeroExtend(b, width);
  if (b == 0 && operation >= UDiv && operation <= SRem)
    return std::nullopt;
  switch (operation) {
  case Add: return a + b;
  case Sub: return a - b;
  case Mul: return a * b;
  case Shl: return ub < width ? a << ub : 0;
  case And: return a & b;
  case Or: return a | b;
  case Xor: return a ^ b;
  case LShr: return ub < width ? ua >> ub : 0;
  case AShr: return sa >> std::min<uint64_t>(ub, 63);
  case UDiv: return ua / ub;
  case SDiv: return sa / sb;
  case URem: return ua % ub;
  case SRem: return sa % sb;
  case Eq: return truth(a == b);
  case Ne: return truth(a != b);
  case ULt: return truth(ua < ub);
  case ULe: return truth(ua <= ub);
  case SLt: return truth(sa < sb);
  case SLe: return truth(sa <= sb);
  case SMin: return std::min(sa, sb);
  case SMax: return std::max(sa, sb);
  case UMin: return std::min(ua, ub);
  case UMax: return std::max(ua, ub);
  case Abs: return std::abs(sa);
  case PopCount: return std::popcount(ua);
  case LeadingZeros: return std::countl_zero(ua) - (64 - width);
  case TrailingZeros: return std::min<unsigned>(std::countr_zero(ua), width);
  case FirstSet: return ua ? std::countr_zero(ua) + 1 : 0;
  case BitReverse: return llvm::reverseBits(ua) >> (64 - width);
  case UMulHi: return (ua * ub) >> 32;
  case SMulHi: return (sa * sb) >> 32;
  case Truncate: return a;
  default: return std::nullopt;
  }
}

/// What still follows when an operand is unknown.
[[gnu::always_inline]] inline std::optional<ThreadValue> evaluatePartly(Operation operation, unsigned width,
                                                                        ThreadValue a, ThreadValue b) {
  const auto wrapped = [width](ThreadValue value) { return isKnown(value) ? signExtend(value, width) : value; };
  switch (operation) {
  case Add: return wrapped(a + b);
  case Sub: return wrapped(a - b);
  case Mul: return isKnown(a) || isKnown(b) ? std::optional(wrapped(a * b)) : std::nullopt;
  case Shl: return b < 32 ? std::optional(wrapped(a << b)) : std::nullopt;
  case Truncate: return width >= 16 ? std::optional(a) : std::nullopt;
  case ZeroExtend:
  case RealToReal: return a;
  case And: return a == kTrue ? std::optional(b) : b == kTrue ? std::optional(a) : std::nullopt;
  case Or:
  case Xor: return a == 0 ? std::optional(b) : b == 0 ? std::optional(a) : std::nullopt;
  case Eq:
  case Ne:
  case ULt:
  case ULe:
  case SLt:
  case SLe:
    if (isKnown(a - b) && a - b == signExtend(a - b, 32))
      return evaluateInteger(operation == ULt ? SLt : operation == ULe ? SLe : operation, 64, a - b, 0);
    return std::nullopt;
  default: return std::nullopt;
  }
}

} // namespace

ThreadValue valueOfReal(double real, unsigned width) {
  const auto narrow = static_cast<float>(real);
  if (width == 32 || (width == 64 && static_cast<double>(narrow) == real))
    return signExtend(std::bit_cast<uint32_t>(narrow), 32);
  return unknownFrom(std::bit_cast<uint64_t>(real), width);
}

ThreadValue evaluate(Operation operation, unsigned width, ThreadValue a, ThreadValue b) {
  if (isKnown(a) && isKnown(b)) {
    if (operation == ZeroExtend)
      return zeroExtend(a, width);
    if (operation < FAdd) {
      if (const std::optional<uint64_t> result = evaluateInteger(operation, width, a, b))
        return signExtend(*result, width);
    } else if (const std::optional<ThreadValue> result = evaluateReal(operation, width, a, b)) {
      return *result;
    }
    return unknownResult(operation, a, b);
  }
  if ((operation == And || operation == Mul) && (a == 0 || b == 0))
    return 0;
  if (operation == Or && (a == kTrue || b == kTrue))
    return kTrue;
  const std::optional<ThreadValue> partial = evaluatePartly(operation, width, a, b);
  return partial ? *partial : unknownResult(operation, a, b);
}

/// Inlining everything leaves a loop with no switch in it.
template <Operation Fixed>
[[gnu::flatten]] static void evaluateAll(unsigned width, ValueArray a, ValueArray b, std::span<ThreadValue> results) {
  for (size_t thread = 0; thread < results.size(); ++thread)
    results[thread] = evaluate(Fixed, width, a.base + a.deltas[thread], b.base + b.deltas[thread]);
}

void evaluateEach(Operation operation, unsigned width, ValueArray a, ValueArray b, std::span<ThreadValue> results) {
  static constexpr auto kLoops = []<size_t... Index>(std::index_sequence<Index...>) {
    return std::array{&evaluateAll<static_cast<Operation>(Index)>...};
  }(std::make_index_sequence<static_cast<size_t>(Opaque) + 1>());
  kLoops[static_cast<size_t>(operation)](width, a, b, results);
}

} // namespace cudalint
