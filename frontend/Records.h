// Makes the inputs and the records of parses serialisable.
#pragma once

#include "core/Records.h"
#include "frontend/ParseInput.h"

namespace cudalint {

CUDALINT_RECORD(CompileFlags, a, b, c, d, e, f, g, h, i, j, k)
CUDALINT_RECORD(LinkedFile, a, b)
CUDALINT_RECORD(ParseInput, a, b, c, d, e, f, g)
CUDALINT_RECORD(ParseError, a, b, c, d)
CUDALINT_RECORD(InactiveRegion, a, b, c, d)
CUDALINT_RECORD(ParseRecord, a, b, c, d, e, f, g, h)

} // namespace cudalint
