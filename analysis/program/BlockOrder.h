// The order in which the simulator visits a kernel's basic blocks.
#pragma once

#include "analysis/ir/Slice.h"

#include <vector>

namespace cudalint {

/// Each block comes after its predecessors, back edges aside, and each loop's blocks are contiguous. Running the
/// earliest block that has threads waiting then brings threads back together as soon as their paths meet.
std::vector<const llvm::BasicBlock *> reconvergingOrder(const KernelGraph &graph);

} // namespace cudalint
