// Combines what the checks say of several simulations of one kernel.
#pragma once

#include "checks/Checks.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace cudalint {

/// Keeps a finding whose scope `needsAll` selects only if every outcome that reaches its line has it too, and then at
/// its mildest. Any other finding needs one outcome, and so does a gap.
Outcome agree(llvm::ArrayRef<Outcome> outcomes, llvm::function_ref<bool(Scope)> needsAll);

} // namespace cudalint
