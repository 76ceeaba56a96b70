// Runs a trial on the GPU: correctness first, then timing.
#pragma once

#include "validation/Trial.h"
#include "validation/gpu/Gpu.h"

namespace cudalint {

/// `gpu` must be fresh. A kernel that faults spoils the GPU for the whole process, and one that hangs runs on until
/// the process ends.
TrialResult runTrial(Gpu &gpu, const Trial &trial);

} // namespace cudalint
