// Reads from a kernel's IR what its buffers hold, so that random data is data that it can use.
#pragma once

#include "validation/planning/KernelProbe.h"

namespace cudalint {

/// The scalars of a type, as far as the simulator follows them.
std::vector<Field> fieldsOf(llvm::Type *type, const llvm::DataLayout &layout);

/// Sets the element type and the range of each buffer, whose sizes must be known. Integers that steer the kernel stay
/// below the length of what data indexes, and below `indexLimit`.
void describeContents(const KernelProbe &probe, const BlockUse &use, uint64_t indexLimit, LaunchPlan &plan);

} // namespace cudalint
