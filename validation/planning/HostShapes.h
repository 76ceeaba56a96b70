// Chooses among the launches that the host code can make, so that grid, shared memory and arguments suit each other.
#pragma once

#include "validation/planning/KernelProbe.h"

namespace cudalint {

/// Gives `plan` its grid, its dynamic shared size and the arguments that `open` lists, from the formulas of `launch`.
/// It looks for one that fills a GPU for a short time. Returns false, and changes nothing, when it finds none.
bool takeShapeFromHost(KernelProbe &probe, const Launch &launch, llvm::ArrayRef<unsigned> open, LaunchPlan &plan);

} // namespace cudalint
