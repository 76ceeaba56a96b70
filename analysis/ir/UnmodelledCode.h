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
  const llvm::Instruction *barrier = nullptr;    ///< A named barrier, an mbarrier, a bulk copy or one of their kin.
  const llvm::Instruction *lockOrFlag = nullptr; ///< In shared memory.
  /// The reads with which threads wait on global memory. Most wait for other blocks, and order nothing in their own.
  llvm::SmallPtrSet<const llvm::Instruction *, 2> globalWaits;

  bool maySynchronise() const { return unseenCall || libraryCall || barrier || lockOrFlag; }
};

UnmodelledCode findUnmodelledCode(const KernelGraph &graph, const KernelSource &source);

} // namespace cudalint
