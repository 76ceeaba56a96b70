// Follows the stores to each granule between two barriers, and tells when threads overwrite it with the same value.
#pragma once

#include "analysis/models/ThreadOrder.h"

namespace cudalint {

/// What a model keeps for one granule in one interval.
struct LastWrite {
  Touch touch;
  unsigned equalWriters = 0; ///< The threads that have stored its present value.
};

struct Overwrite {
  bool isConcurrent = false; ///< Nothing orders the store after the last one.
  bool isSurelyEqual = false, isSurelyDifferent = false;
  /// The threads that have stored this value, where the store only repeats another thread's. Otherwise null.
  const ThreadSet *writers = nullptr;
};

class Overwrites {
public:
  Overwrites(const Trace &trace, const ThreadOrder &order) : trace_(trace), order_(order) {}

  void startInterval() { writers_.clear(); }
  /// Compares a store to the granule at `offset` with `last`, and then makes it the last.
  Overwrite store(LastWrite &last, const Touch &touch, int64_t offset);
  /// Whether the thread is one of several that stored the granule's present value.
  bool hasWrittenToo(const LastWrite &last, const Touch &touch, int64_t offset) {
    return last.equalWriters > 1 && writers_[{touch.event->object, offset}].has(touch.thread);
  }

private:
  Overwrite compare(const Touch &a, const Touch &b) const;

  const Trace &trace_;
  const ThreadOrder &order_;
  llvm::DenseMap<std::pair<ObjectId, int64_t>, ThreadSet> writers_;
};

/// A `Cell` for each granule of each shared object, which starts afresh in each interval.
template <typename Cell> class IntervalCells {
public:
  explicit IntervalCells(const Trace &trace) : trace_(trace) {}

  void startInterval() { ++interval_; }

  /// Calls `visit(cell, touch, offset)` for each granule that one of `threads` touches.
  template <typename Visit> void forEachTouch(const Event &event, ThreadSetId threads, Visit visit) {
    Buffer &buffer = buffers_[event.object];
    buffer.granule = buffer.granule ? buffer.granule : granuleOf(trace_, event.object);
    forEachGranule(trace_, event, threads, buffer.granule, [&](unsigned thread, size_t index) {
      visit(cellAt(buffer, index), Touch{&event, thread}, static_cast<int64_t>(index * buffer.granule));
    });
  }

  /// The cell of the object's first granule, if `holds` for each granule of its first `bytes`. Otherwise null.
  template <typename Holds> const Cell *firstIfAll(ObjectId object, uint64_t bytes, Holds holds) {
    Buffer &buffer = buffers_[object];
    for (size_t index = 0; buffer.granule && index < bytes / buffer.granule; ++index)
      if (!holds(cellAt(buffer, index)))
        return nullptr;
    return buffer.granule && bytes >= buffer.granule ? &cellAt(buffer, 0) : nullptr;
  }

private:
  struct Buffer {
    unsigned granule = 0;
    Shadow<std::pair<unsigned, Cell>> cells; ///< With the interval that each was last used in.
  };

  Cell &cellAt(Buffer &buffer, size_t index) {
    std::pair<unsigned, Cell> &entry = buffer.cells[index];
    if (entry.first != interval_)
      entry = {interval_, {}};
    return entry.second;
  }

  const Trace &trace_;
  llvm::DenseMap<ObjectId, Buffer> buffers_;
  unsigned interval_ = 0;
};

} // namespace cudalint
