// Times two versions of a kernel against each other.
#pragma once

#include "validation/gpu/Workspace.h"

namespace cudalint {

/// Both must have run in `workspace`. Empty when the GPU fails.
std::optional<Timing> timeBoth(Gpu &gpu, Workspace &workspace, const Kernel &before, const Kernel &after);

} // namespace cudalint
