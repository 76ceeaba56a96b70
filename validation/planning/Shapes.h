// Searches for a grid and for integer arguments that suit each other and fill a GPU.
#pragma once

#include "validation/planning/KernelProbe.h"

namespace cudalint {

/// No buffer whose size is inferred gets more.
constexpr uint64_t kMostInferredBytes = uint64_t{1} << 29;

bool isFull(const LaunchPlan &plan);
/// The bytes of a row of floats as long as the largest integer argument, and of a matrix of the two largest.
std::pair<uint64_t, uint64_t> largestArraysOf(const LaunchPlan &plan);
/// Whether the launch does some work, and none outside its buffers. With `hasUnrelatedValues`, which the host code does
/// not tie to the grid, no two blocks may store to one place either.
bool staysInBuffers(KernelProbe &probe, const LaunchPlan &plan, bool hasUnrelatedValues);

/// Chooses the arguments that `open` lists, and the grid too unless it is known. A launch suits when its last block has
/// work, no two blocks store to one place, and it stays inside its buffers. Returns false when none was found.
bool inferShape(KernelProbe &probe, llvm::ArrayRef<unsigned> open, bool knowsGrid, LaunchPlan &plan);

/// The same work for each block, in enough blocks to fill a GPU. Its buffers' sizes are left as they were.
std::optional<LaunchPlan> enlarge(KernelProbe &probe, const LaunchPlan &plan);

/// What the blocks at the grid's corners use, taken together.
BlockUse useOfGrid(KernelProbe &probe, const LaunchPlan &plan);

} // namespace cudalint
