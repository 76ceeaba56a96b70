// The values that one memory object holds.
#pragma once

#include "analysis/values/BlockValues.h"

namespace cudalint {

constexpr unsigned kWidestCell = 8;

/// Values at byte offsets. A load may overlap stores of other sizes.
class Cells {
public:
  /// `unwritten` stands for the bytes that no store has set. Without it, a load of any such byte has no result.
  std::optional<BlockValue> load(BlockValues &values, int64_t offset, unsigned bytes,
                                 std::optional<BlockValue> unwritten = {}) const;
  void store(BlockValues &values, int64_t offset, unsigned bytes, BlockValue value);
  /// The size of the value stored exactly here, or 0.
  unsigned sizeAt(int64_t offset) const { return cells_.lookup(offset).bytes; }
  /// Forgets everything, after a store to an unknown place.
  void forgetContents();
  /// Forgets the values, but not which cells have one.
  void forgetValues(BlockValues &values);
  bool hasUnknownContents() const { return hasUnknownContents_; }

private:
  struct Cell {
    BlockValue value;
    unsigned bytes = 0;
  };
  std::optional<BlockValue> byteAt(BlockValues &values, int64_t offset) const;
  bool isOnlySize(int64_t offset, unsigned bytes) const { return !isMixed_ && bytes == size_ && offset % bytes == 0; }

  llvm::DenseMap<int64_t, Cell> cells_;
  unsigned size_ = 0; ///< Of every cell, until they are mixed.
  bool isMixed_ = false;
  bool hasUnknownContents_ = false;
};

} // namespace cudalint
