// The code of a kernel whose meaning the simulator does not know, and that may therefore order its accesses.
#pragma once

#include "analysis/ir/Slice.h"
#include "core/KernelSource.h"

namespace cudalint {

/// Each instruction is the first of its kind, or null.
struct UnmodelledCode {
  /// A call that is recursive, indirect or to a function of the user's that another file defines.
  const llvm::Instruction *unseenCall = nullptr;
  /// A call to a function that is only declared, and may be any kind of barrier.
  const llvm::Instruction *libraryCall = nullptr;
  /// Assembly that may wait in a way that is not modelled, such as for another block.
  const llvm::Instruction *barrier = nullptr;
  /// All of those, and the reads with which threads may wait for a lock or a flag.
  llvm::SmallPtrSet<const llvm::Instruction *, 2> waits;
  bool hasSharedFlag = false; ///< Most flags in global memory are set by other blocks, and order nothing in their own.
  /// It has a fence and something that can signal, or an atomic that orders other accesses.
  bool mayHandOver = false;

  bool mayHideBarrier() const { return unseenCall || libraryCall || barrier; }
  bool mayOrderBlocks() const { return mayHandOver || !waits.empty(); }
};

UnmodelledCode findUnmodelledCode(const KernelGraph &graph, const KernelSource &source);

} // namespace cudalint
