// Plans a kernel's launch from the spec file, then the launch site, then the kernel's own address ranges.
#pragma once

#include "core/KernelSource.h"
#include "validation/Preparation.h"
#include "validation/Spec.h"

namespace llvm {
class Function;
} // namespace llvm

namespace cudalint {

/// `kernel` must be flattened. Sets the plans and the spec, or the problem.
Preparation planLaunch(llvm::Function &kernel, const KernelSource &source, const LaunchedKernel &launched,
                       const KernelSpec &spec);

} // namespace cudalint
