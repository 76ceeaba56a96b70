// Makes jobs and their results serialisable, for workers, the cache and shards.
#pragma once

#include "core/Records.h"
#include "driver/engine/UnitJob.h"

namespace cudalint {

CUDALINT_RECORD(CompileFlags, a, b, c, d, e, f, g, h, i, j, k)
CUDALINT_RECORD(LinkedFile, a, b)
CUDALINT_RECORD(ParseInput, a, b, c, d, e, f)
CUDALINT_RECORD(Thresholds, a, b, c)
CUDALINT_RECORD(CheckSettings, a, b)
CUDALINT_RECORD(UnitJob, a, b, c, d, e, f, g)
CUDALINT_RECORD(ParseError, a, b, c, d)
CUDALINT_RECORD(InactiveRegion, a, b, c, d)
CUDALINT_RECORD(ParseRecord, a, b, c, d, e, f, g, h)
CUDALINT_RECORD(KernelResult, a, b, c, d, e, f, g, h, i, j, k)
CUDALINT_RECORD(UnitResult, a, b, c, d, e)

} // namespace cudalint
