// The contents of memory during a simulated run.
#pragma once

#include "analysis/sim/Trace.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace cudalint {

/// Values at byte offsets. A load may overlap stores of other sizes.
class Cells {
public:
  std::optional<BlockValue> load(BlockValues &values, int64_t offset, unsigned bytes) const;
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

class Memory {
public:
  explicit Memory(Trace &trace) : trace_(trace), values_(trace.values) {}

  /// Calls `visit` for each object that `address` points into, with the threads that do and whether that is certain.
  void forEachTarget(const Site &site, BlockValue address, const ThreadSet &threads,
                     llvm::function_ref<void(ObjectId, const ThreadSet &, bool)> visit) const;

  BlockValue load(SiteId site, BlockValue address, const Leaf &leaf, const ThreadSet &threads);
  /// Threads in `maybe` may or may not store.
  void store(const Site &site, BlockValue address, unsigned bytes, BlockValue value, const ThreadSet &threads,
             const ThreadSet &maybe);
  void forgetContents(const Site &site, BlockValue address, const ThreadSet &threads);
  /// For an update of an unknown element.
  void forgetValues(const Site &site);
  /// The size in which a copy best moves the data at `address`.
  unsigned unitAt(const Site &site, BlockValue address, const ThreadSet &threads);

  Cells &cellsOf(ObjectId object) { return state(object).cells; }

private:
  struct State {
    Cells cells;
    uint64_t version = 0; ///< Counts the stores, so that loads on either side of one differ.
    Taint taint = 0;
  };

  State &state(ObjectId object);
  bool isTracked(ObjectId object) const;
  BlockValue unknownAt(ObjectId object, BlockValue offset);
  BlockValue loadFrom(ObjectId object, SiteId site, BlockValue offset, const Leaf &leaf, const ThreadSet &threads);
  BlockValue loadConstant(ObjectId object, BlockValue offset, const Leaf &leaf);
  void forEachOffset(BlockValue offset, const ThreadSet &threads,
                     llvm::function_ref<void(int64_t, const ThreadSet &)> visit) const;

  Trace &trace_;
  BlockValues &values_;
  std::vector<State> states_;
};

} // namespace cudalint
