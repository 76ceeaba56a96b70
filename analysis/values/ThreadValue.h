// One thread's value in the simulator: a known number, or an unknown one that keeps its identity.
//
// A value that fits in 48 signed bits is known, and narrower types are sign-extended. Anything else is a hash that
// stands for an unknown value. Sums and multiples of a hash are computed as on numbers, so two threads that hold "the
// same unknown plus a constant" differ by that constant, and two threads that hold the same unknown are equal.
#pragma once

#include "core/Bits.h"

#include <cstdint>
#include <span>

namespace cudalint {

using ThreadValue = uint64_t;

constexpr int64_t kKnownLimit = int64_t{1} << 47;

constexpr bool isKnown(ThreadValue value) { return value + kKnownLimit < uint64_t{2} * kKnownLimit; }

constexpr ThreadValue kTrue = ~ThreadValue{0};

/// The value of a floating-point number of `width` bits. A `double` is known only when a `float` holds it exactly.
ThreadValue valueOfReal(double real, unsigned width);

enum class Operation : uint8_t {
  // clang-format off
  Add, Sub, Mul, Shl, And, Or, Xor, LShr, AShr, UDiv, SDiv, URem, SRem,
  Eq, Ne, ULt, ULe, SLt, SLe,
  SMin, SMax, UMin, UMax, Abs, PopCount, LeadingZeros, TrailingZeros, FirstSet, BitReverse, UMulHi, SMulHi,
  Truncate, ZeroExtend,
  FAdd, FSub, FMul, FDiv, FNeg, FEq, FNe, FLt, FLe, FMin, FMax, Floor, Ceil, Sqrt, Log2, Exp2, Pow,
  SignedToReal, RealToInteger, RealToReal,
  Pick,   ///< A pure function that may ignore an operand, as one that picks bytes or elements does.
  Opaque, ///< Any other pure function of its operands.
  // clang-format on
};

constexpr bool isOrdering(Operation operation) { return operation >= Operation::ULt && operation <= Operation::SLe; }

/// Applies `operation` to operands of `width` bits. For `Truncate` and conversions, `width` is that of the result;
/// for `ZeroExtend`, that of the operand.
ThreadValue evaluate(Operation operation, unsigned width, ThreadValue a, ThreadValue b);

/// The values of a block's threads, each of them `base` plus its own delta.
struct ValueArray {
  ThreadValue base;
  const uint64_t *deltas;
};
/// The same for many threads, with the operation chosen once.
void evaluateEach(Operation operation, unsigned width, ValueArray a, ValueArray b, std::span<ThreadValue> results);

} // namespace cudalint
