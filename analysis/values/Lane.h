// One thread's value in the simulator: a known number, or an unknown one that keeps its identity.
//
// A value that fits in 48 signed bits is known, and narrower types are sign-extended. Anything else is a hash that
// stands for an unknown value. Sums and multiples of a hash are computed as on numbers, so two lanes that hold "the
// same unknown plus a constant" differ by that constant, and two lanes that hold the same unknown are equal.
#pragma once

#include <cstdint>
#include <span>

namespace cudalint {

using Lane = uint64_t;

constexpr int64_t kKnownLimit = int64_t{1} << 47;

constexpr bool isKnown(Lane lane) { return lane + kKnownLimit < uint64_t{2} * kKnownLimit; }

/// The unknown value that results from `a` and `b`.
constexpr Lane unknownFrom(uint64_t a, uint64_t b) {
  uint64_t hash = (a ^ (a >> 29) ^ 0x2545F4914F6CDD1DULL) * 0x9E3779B97F4A7C15ULL + b;
  hash = (hash ^ (hash >> 32)) * 0xD6E8FEB86659FD93ULL;
  hash ^= hash >> 32;
  return (hash >> 3) | (uint64_t{1} << 62); // Far from both the known and the undefined values.
}

/// What a read of unwritten shared memory gives. It names the read, and survives arithmetic.
constexpr uint64_t kUndefinedTag = 0xA5A5;
constexpr Lane undefinedAt(unsigned site) { return kUndefinedTag << 48 | uint64_t{site} << 32 | uint64_t{1} << 31; }
constexpr bool isUndefined(Lane lane) { return lane >> 48 == kUndefinedTag; }
constexpr unsigned siteOfUndefined(Lane lane) { return (lane >> 32) & 0xFFFF; }

constexpr Lane signExtend(uint64_t bits, unsigned width) {
  return static_cast<Lane>(static_cast<int64_t>(bits << (64 - width)) >> (64 - width));
}
constexpr uint64_t zeroExtend(Lane lane, unsigned width) { return lane << (64 - width) >> (64 - width); }

constexpr Lane kTrue = ~Lane{0};

/// The lane for a floating-point number of `width` bits. A `double` is known only when a `float` holds it exactly.
Lane laneOfReal(double real, unsigned width);

enum class Operation : uint8_t {
  // clang-format off
  Add, Sub, Mul, Shl, And, Or, Xor, LShr, AShr, UDiv, SDiv, URem, SRem,
  Eq, Ne, ULt, ULe, SLt, SLe,
  SMin, SMax, UMin, UMax, Abs, PopCount, LeadingZeros, TrailingZeros, FirstSet, BitReverse, UMulHi, SMulHi,
  Truncate, ZeroExtend,
  FAdd, FSub, FMul, FDiv, FNeg, FEq, FNe, FLt, FLe, FMin, FMax, Floor, Ceil, Sqrt, Log2, Exp2, Pow,
  SignedToReal, RealToInteger, RealToReal,
  Opaque, ///< Any other pure function of its operands.
  // clang-format on
};

constexpr bool isOrdering(Operation operation) { return operation >= Operation::ULt && operation <= Operation::SLe; }

/// Applies `operation` to operands of `width` bits. For `Truncate` and conversions, `width` is that of the result;
/// for `ZeroExtend`, that of the operand.
Lane evaluate(Operation operation, unsigned width, Lane a, Lane b);

/// The lanes of a block, each of them `base` plus its own delta.
struct LaneArray {
  Lane base;
  const uint64_t *deltas;
};
/// The same for many lanes, with the operation chosen once.
void evaluateEach(Operation operation, unsigned width, LaneArray a, LaneArray b, std::span<Lane> results);

} // namespace cudalint
