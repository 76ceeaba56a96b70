// Whether the passes of a loop could run side by side, as far as registers and local memory decide it.
#pragma once

#include "analysis/ir/Slice.h"

namespace cudalint {

/// Whether the store's value, address or guard needs an earlier pass of a barrier-free loop around it.
bool dependsOnEarlierPass(const KernelGraph &graph, const llvm::Instruction &store);

} // namespace cudalint
