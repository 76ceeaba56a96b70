// Takes one cost out of the PTX that nvcc has made, and leaves all other code as it is.
#pragma once

#include "validation/CostRemoval.h"

#include <llvm/Support/Error.h>

namespace cudalint {

/// Such a version may use this many bytes past the shared memory of the original.
constexpr unsigned kSpareSharedBytes = 128;

/// `ptx` has line information. It fails if no instruction on those lines can be changed.
llvm::Expected<std::string> withoutCost(llvm::StringRef ptx, const CostRemoval &removal);

} // namespace cudalint
