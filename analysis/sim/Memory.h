// The contents of memory during a simulated run.
#pragma once

#include "analysis/program/PreparedKernel.h"
#include "analysis/sim/Cells.h"
#include "analysis/sim/Trace.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace cudalint {

class Memory {
public:
  Memory(const PreparedKernel &kernel, Trace &trace, const std::vector<BlockValue> &registers)
      : kernel_(kernel), trace_(trace), values_(trace.values), registers_(registers) {}

  /// Calls `visit` for each object that `address` points into, with the threads that do and whether that is certain.
  void forEachTarget(const Site &site, BlockValue address, const ThreadSet &threads,
                     llvm::function_ref<void(ObjectId, const ThreadSet &, bool)> visit) const;

  BlockValue load(SiteId site, BlockValue address, const Leaf &leaf, const ThreadSet &threads);
  /// Threads in `maybe` may or may not store, and those that differ in `choice` may differ in whether they do.
  void store(const Site &site, BlockValue address, unsigned bytes, BlockValue value, const ThreadSet &threads,
             const ThreadSet &maybe, BlockValue choice);
  /// Runs an atomic in one thread after another, and returns the old values. Their order is not defined, so all that is
  /// known of the old and the new values is which bits are undefined.
  BlockValue update(SiteId site, BlockValue address, Operation operation, BlockValue operand, const ThreadSet &threads,
                    const ThreadSet &maybe);
  void forgetContents(const Site &site, BlockValue address, const ThreadSet &threads);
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
  ObjectId objectAt(const Site &site, ThreadValue origin) const;
  ThreadValue sharedValueAt(ObjectId object, SiteId site, int64_t offset, unsigned bytes);
  BlockValue loadFrom(ObjectId object, SiteId site, BlockValue offset, const Leaf &leaf, const ThreadSet &threads);
  BlockValue loadConstant(ObjectId object, BlockValue offset, const Leaf &leaf);
  void forEachOffset(BlockValue offset, const ThreadSet &threads,
                     llvm::function_ref<void(int64_t, const ThreadSet &)> visit) const;

  const PreparedKernel &kernel_;
  Trace &trace_;
  BlockValues &values_;
  const std::vector<BlockValue> &registers_;
  std::vector<State> states_;
};

} // namespace cudalint
