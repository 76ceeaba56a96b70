// Follows the bits that a read of unwritten shared memory gives, through arithmetic.
//
// A bit counts as undefined only where it surely is. When in doubt, the result is an ordinary unknown value.
#pragma once

#include "analysis/values/ThreadValue.h"

#include <llvm/ADT/DenseMap.h>

namespace cudalint {

/// What has been done with undefined bits.
enum class UndefinedUse : uint8_t {
  Moved,
  Padding,  ///< Only moved, and they may be the unused part of a struct, which it is harmless to copy.
  Computed, ///< They went into arithmetic.
};

struct ValueParts {
  ThreadValue rest = 0;   ///< The value with its undefined bits as zeros.
  uint64_t undefined = 0; ///< Those bits, sign-extended like a value.
  uint32_t site = 0;      ///< The read that they came from.
  UndefinedUse use = UndefinedUse::Moved;
};

/// A value with undefined bits is a hash that names its parts here.
class UndefinedValues {
public:
  bool empty() const { return parts_.empty(); }
  bool has(ThreadValue value) const { return value >> kTagShift == kTag && parts_.contains(value); }
  /// Any value has parts.
  ValueParts partsOf(ThreadValue value) const { return has(value) ? parts_.lookup(value) : ValueParts{value}; }
  ThreadValue valueOf(const ValueParts &parts);
  ThreadValue readAt(uint32_t site) { return valueOf({.undefined = ~uint64_t{0}, .site = site}); }
  /// The same value, less the claim that any of it is undefined.
  ThreadValue settle(ThreadValue value) const { return has(value) ? unknownFrom(value, 0) : value; }

  /// As the function `evaluate`, for operands that may have undefined bits.
  ThreadValue evaluate(Operation operation, unsigned width, ThreadValue a, ThreadValue b);

private:
  static constexpr uint64_t kTag = 0xA5A5;
  static constexpr unsigned kTagShift = 48;

  llvm::DenseMap<ThreadValue, ValueParts> parts_;
};

} // namespace cudalint
