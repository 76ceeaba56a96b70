// Reads from a kernel's IR what its buffers hold, so that random data is data that it can use.
#pragma once

#include "validation/planning/KernelProbe.h"

namespace cudalint {

/// Empty for a type that the simulator does not follow.
std::optional<Scalar> scalarOf(const llvm::Type &type);

/// Sets the element type and the range of each buffer, whose sizes must be known. Integers that steer the kernel stay
/// below the length of what data indexes, and below `indexLimit`.
void describeContents(const KernelProbe &probe, const BlockUse &use, uint64_t indexLimit, LaunchPlan &plan);

/// Adds a buffer for the pointers in `plan.buffers[table]` to lead into. Each has `bytes` of it before its end, and
/// has them to itself as far as memory allows.
void addPointee(const KernelProbe &probe, unsigned table, uint64_t bytes, LaunchPlan &plan);

} // namespace cudalint
