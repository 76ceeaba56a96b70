#include "analysis/values/UndefinedValues.h"

#include <bit>
#include <optional>

namespace cudalint {
namespace {

using enum Operation;

constexpr uint64_t kAllBits = ~uint64_t{0};

uint64_t onesOf(const ValueParts &parts) { return isKnown(parts.rest) ? parts.rest : 0; }
bool isNumber(const ValueParts &parts) { return !parts.undefined && isKnown(parts.rest); }

/// The undefined bits after an operation that only moves, masks or joins bits, if they can be told exactly.
std::optional<uint64_t> bitsAfterMoving(Operation operation, unsigned width, const ValueParts &a, const ValueParts &b) {
  const bool isShiftKnown = isNumber(b) && b.rest < width;
  switch (operation) {
  case And:
    // Data may be a mask that is there to hide the undefined bits.
    if ((a.undefined && !isKnown(b.rest)) || (b.undefined && !isKnown(a.rest)))
      return std::nullopt;
    return (a.undefined & (b.undefined | onesOf(b))) | (b.undefined & onesOf(a));
  case Or: return (a.undefined & ~onesOf(b)) | (b.undefined & ~onesOf(a));
  case Xor: return a.undefined & b.undefined ? std::nullopt : std::optional(a.undefined | b.undefined);
  case Shl: return isShiftKnown ? std::optional(a.undefined << b.rest) : std::nullopt;
  case LShr: return isShiftKnown ? std::optional(zeroExtend(a.undefined, width) >> b.rest) : std::nullopt;
  case AShr: return isShiftKnown ? std::optional(static_cast<int64_t>(a.undefined) >> b.rest) : std::nullopt;
  case Truncate: return a.undefined;
  case ZeroExtend: return zeroExtend(a.undefined, width);
  default: return std::nullopt;
  }
}

/// Some of the bits that are undefined after arithmetic. What the others hold is not known.
uint64_t bitsAfterComputing(Operation operation, unsigned width, const ValueParts &a, const ValueParts &b) {
  const uint64_t either = a.undefined | b.undefined;
  const bool isPowerOfTwo = isNumber(b) && std::has_single_bit(b.rest);
  // The defined bits alone may settle a comparison, and an opaque function may work on each half of a word by itself.
  if (operation == Eq || operation == Ne || isOrdering(operation) || operation == Opaque)
    return a.undefined == kAllBits || b.undefined == kAllBits ? kAllBits : 0;
  switch (operation) {
  case Add: return either;
  // Undefined bits on both sides may be the same ones, and cancel.
  case Sub:
  case Xor: return a.undefined ^ b.undefined;
  case Mul: return isNumber(a) || isNumber(b) ? either << std::countr_zero(isNumber(a) ? a.rest : b.rest) : either;
  case UDiv:
  case SDiv: return isPowerOfTwo ? zeroExtend(either, width) >> std::countr_zero(b.rest) : kAllBits;
  case URem:
  case SRem: return isPowerOfTwo ? either & (b.rest - 1) : kAllBits;
  case Shl:
  case LShr:
  case AShr: return b.undefined ? kAllBits : 0;
  case And:
  case Pick: return 0;
  default: return kAllBits;
  }
}

} // namespace

ThreadValue UndefinedValues::valueOf(const ValueParts &parts) {
  if (!parts.undefined)
    return parts.rest;
  ValueParts kept = parts;
  kept.rest = parts.undefined == kAllBits ? 0 : isKnown(parts.rest) ? parts.rest & ~parts.undefined : parts.rest;
  const uint64_t hash =
      unknownFrom(unknownFrom(kept.rest, kept.undefined), uint64_t{kept.site} << 8 | static_cast<uint8_t>(kept.use));
  return parts_.try_emplace(kTag << kTagShift | zeroExtend(hash, kTagShift), kept).first->first;
}

ThreadValue UndefinedValues::evaluate(Operation operation, unsigned width, ThreadValue left, ThreadValue right) {
  const ValueParts a = partsOf(left);
  const ValueParts b = partsOf(right);
  const ThreadValue unknown = cudalint::evaluate(operation, width, left, right);
  if (a.undefined && left == right && isKnown(unknown))
    return settle(left); // Different unwritten elements look alike.
  // A zero may settle the result, whatever the other operand holds.
  if (!(a.undefined | b.undefined) || isKnown(unknown))
    return unknown;
  if (operation == UMin && (left == 0 || right == 0))
    return 0;

  ValueParts result = a.undefined && (!b.undefined || a.use >= b.use) ? a : b;
  if (const std::optional<uint64_t> bits = bitsAfterMoving(operation, width, a, b)) {
    result.rest = cudalint::evaluate(operation, width, a.rest, b.rest);
    result.undefined = operation == ZeroExtend ? *bits : signExtend(*bits, width);
    // A shift to the right picks out a field, and nothing picks out padding. Memory uses the widest one to split cells.
    if ((operation == LShr || (operation == AShr && width < 64)) && result.use == UndefinedUse::Padding)
      result.use = UndefinedUse::Moved;
  } else {
    result.rest = unknownFrom(unknownFrom(left, static_cast<uint64_t>(operation)), right);
    result.undefined = signExtend(bitsAfterComputing(operation, width, a, b), width);
    result.use = UndefinedUse::Computed;
  }
  return valueOf(result);
}

} // namespace cudalint
