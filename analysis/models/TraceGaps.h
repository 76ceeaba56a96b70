// The gaps that models find in a trace, before they are put in the source's terms.
#pragma once

#include "analysis/models/Accesses.h"
#include "core/Gap.h"

namespace cudalint {

class TraceGaps {
public:
  /// `other` is the second of two accesses.
  void add(Cause cause, Models models, const llvm::Instruction &at, ObjectId buffer = kOtherGlobalMemory,
           const llvm::Instruction *other = nullptr);
  void add(Cause cause, Models models, const Trace &trace, const Event &event) {
    add(cause, models, *trace.siteOf(event).instruction, event.object);
  }
  /// For what depends on guessed inputs or on the index of a block that was not run. With no `doubts` it does nothing.
  void addDoubts(Taint doubts, Models models, const llvm::Instruction &at);
  void append(const TraceGaps &others);

  /// All that any of the gaps touches.
  Models models() const;
  std::vector<Gap> describe(const KernelSource &source, const SharedBuffers &buffers,
                            llvm::ArrayRef<MemoryObject> objects) const;

private:
  struct Entry {
    Models models = 0;
    Guesses guesses = 0;
    const llvm::Instruction *other = nullptr;
  };
  llvm::MapVector<std::tuple<Cause, const llvm::Instruction *, ObjectId>, Entry> entries_;
};

} // namespace cudalint
