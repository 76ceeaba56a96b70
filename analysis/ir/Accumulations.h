// Finds loops that fold the elements which they load into one value, with an operation whose order does not matter.
#pragma once

#include "analysis/ir/Slice.h"

namespace cudalint {

struct Accumulation {
  const llvm::Instruction *step = nullptr, *load = nullptr;
};

/// Empty if the loop also stores as it goes, as a scan does.
std::optional<Accumulation> accumulationOf(const llvm::Loop &loop, const KernelGraph &graph);

} // namespace cudalint
