// Makes jobs and their results serialisable, for workers, the cache and shards.
#pragma once

#include "driver/engine/UnitJob.h"
#include "frontend/Records.h"

namespace cudalint {

CUDALINT_RECORD(Thresholds, a, b, c)
CUDALINT_RECORD(CheckSettings, a, b)
CUDALINT_RECORD(UnitJob, a, b, c, d, e, f, g)
CUDALINT_RECORD(KernelResult, a, b, c, d, e, f, g, h, i, j, k)
CUDALINT_RECORD(UnitResult, a, b, c, d, e)

} // namespace cudalint
