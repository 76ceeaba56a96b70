// Reads from Nsight Compute what the memory requests of one source line cost.
#pragma once

#include "core/SourcePlace.h"

#include <llvm/Support/Error.h>

namespace cudalint {

/// nvcc gives all of a statement to its first line, which is looked for this many lines up.
constexpr unsigned kLongestStatement = 4;

enum class Traffic : uint8_t { SharedWavefronts, GlobalSectors };

/// The mean over a machine instruction's requests.
struct RequestCost {
  double measured = 0;
  double ideal = 0;     ///< What the profiler says the same bytes could cost.
  double lineTotal = 0; ///< The sum over all requests of all instructions of the line.
};

/// The options that make `ncu` print a table for `worstRequestAt`. They leave the GPU's clocks alone.
std::vector<std::string> profilerOptions();

/// The line's instruction that wastes most. Empty when none of them makes such requests. The table may hold several
/// versions of the kernel, so `build` names the folder of the one that is meant.
std::optional<RequestCost> worstRequestAt(llvm::StringRef table, llvm::StringRef build, const SourcePlace &line,
                                          Traffic traffic);

} // namespace cudalint
