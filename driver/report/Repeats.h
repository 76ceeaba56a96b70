// Shows people a finding once, where several kernels have it on one line of a helper.
#pragma once

#include "driver/engine/Report.h"

namespace cudalint {

/// The finding that stays names the other kernels. One with a verdict from a GPU is never left out.
Report withoutRepeats(Report report);

} // namespace cudalint
