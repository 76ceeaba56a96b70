// The code of a kernel whose meaning the simulator does not know, and that may therefore order its accesses.
#pragma once

#include "analysis/ir/Slice.h"
#include "core/KernelSource.h"

namespace cudalint {

/// Each is the first of its kind, or null.
struct UnmodelledCode {
  /// A named barrier, an mbarrier, a lock or flag in shared memory, or a call that may hide one of these.
  const llvm::Instruction *synchronisation = nullptr;
  /// A call that is recursive, indirect or to a function of the user's that another file defines.
  const llvm::Instruction *unseenCall = nullptr;
};

UnmodelledCode findUnmodelledCode(const KernelGraph &graph, const KernelSource &source);

} // namespace cudalint
