// Makes the contents of a buffer, and compares two results, a piece at a time.
#pragma once

#include "validation/LaunchPlan.h"

#include <llvm/ADT/ArrayRef.h>

namespace cudalint {

/// `bytes` starts at an element. The same seed gives the same data.
void fillRandomly(const BufferPlan &buffer, uint64_t seed, llvm::MutableArrayRef<char> bytes);

struct Difference {
  std::optional<uint64_t> firstByte; ///< Empty when the bytes are the same.
  /// The largest gap between two numbers, over the larger of the expected one's size and the mean size. It is
  /// infinite where integers differ, or where only one number is finite.
  double deviation = 0;

  /// Compares two pieces that start `offset` bytes into the buffer, at an element.
  void add(const BufferPlan &buffer, uint64_t offset, llvm::ArrayRef<char> expected, llvm::ArrayRef<char> actual);
};

} // namespace cudalint
