// Plans a kernel's launch from the spec file, then the launch site, then the kernel's own address ranges.
#pragma once

#include "analysis/program/PreparedKernel.h"
#include "validation/Preparation.h"
#include "validation/Spec.h"

namespace cudalint {

/// Sets the plans and the spec, or the problem. With `expectsFault`, the launch may overrun shared memory.
Preparation planLaunch(const PreparedKernel &kernel, const LaunchedKernel &launched, const KernelSpec &spec,
                       bool expectsFault = false);

/// For a launch that the driver should refuse, and which therefore needs no data.
Preparation planRefusedLaunch(const llvm::Function &kernel, const Launch &launch);

} // namespace cudalint
