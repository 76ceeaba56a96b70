// Finds the small arrays that nvcc has to keep in local memory, because their index is a run-time value.
#pragma once

#include "analysis/ir/CompilerModel.h"
#include "analysis/ir/Liveness.h"

namespace cudalint {

struct IndexedArray {
  const MemoryObject *object = nullptr;
  const llvm::Instruction *indexedAt = nullptr; ///< In a loop that is not unrolled.
  std::vector<const llvm::Instruction *> accesses;
};

/// Stacks and large tables are left out, since no rewrite puts those in registers.
std::vector<IndexedArray> indexedArraysOf(const KernelGraph &graph, const Liveness &liveness,
                                          const CompilerModel &compiler);

} // namespace cudalint
