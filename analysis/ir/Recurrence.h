// Whether the passes of a loop could run side by side, as far as registers and local memory decide it.
#pragma once

#include "analysis/ir/Slice.h"

namespace cudalint {

/// Whether the store's value, address or guard needs an earlier pass of a barrier-free loop around it.
bool dependsOnEarlierPass(const KernelGraph &graph, const llvm::Instruction &store);

bool hasBarrier(const llvm::Loop &loop);
/// Whether the value is the same in every pass, though it may be computed in each.
bool isInvariant(const llvm::Value &value, const llvm::Loop &loop, unsigned depth = 0);

} // namespace cudalint
