// Estimates the instructions that nvcc makes of a kernel's arithmetic, after it has folded, shared and hoisted them.
#pragma once

#include "analysis/ir/CompilerModel.h"
#include "analysis/ir/Liveness.h"

namespace cudalint {

struct IssuedInstruction {
  const llvm::Instruction *source = nullptr;
  float slots = 1; ///< 1 for an addition of floats, and more for what takes longer to issue.
  /// A bit for the depth of each loop around it whose passes share one execution of it.
  uint32_t hoistedOver = 0;
};

/// Those that cost nothing are left out, and so are accesses to shared and global memory, which the trace counts.
std::vector<IssuedInstruction> issuedInstructionsOf(const KernelGraph &graph, const Liveness &liveness,
                                                    const CompilerModel &compiler);

bool computesInDouble(const llvm::Instruction &instruction);

constexpr uint32_t bitOfDepth(unsigned depth) { return uint32_t{1} << std::min(depth, 31U); }

} // namespace cudalint
