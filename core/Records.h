// Makes the plain values of this folder serialisable.
#pragma once

#include "core/Finding.h"
#include "core/Serialization.h"

namespace cudalint {

CUDALINT_RECORD(SourcePlace, a, b, c)
CUDALINT_RECORD(Gap, a, b, c, d, e)
CUDALINT_RECORD(Dim3, a, b, c)
CUDALINT_RECORD(LaunchArgument, a, b, c, d, e, f, g, h, i)
CUDALINT_RECORD(NumberType, a, b, c)
CUDALINT_RECORD(Term, a, b, c, d, e)
CUDALINT_RECORD(Input, a, b, c, d)
CUDALINT_RECORD(ArgumentTerm, a, b, c)
CUDALINT_RECORD(BufferTerm, a, b, c, d)
CUDALINT_RECORD(LaunchFamily, a, b, c, d, e, f, g, h, i)
CUDALINT_RECORD(Launch, a, b, c, d, e, f, g, h, i)
CUDALINT_RECORD(StatedLaunches, a, b)
CUDALINT_RECORD(ObservedLaunch, a, b, c, d, e, f, g)
CUDALINT_RECORD(LaunchHints, a, b, c, d)
CUDALINT_RECORD(WarpRequest, a, b, c, d)
CUDALINT_RECORD(BankCost, a, b, c, d, e)
CUDALINT_RECORD(Conflict, a, b, c)
CUDALINT_RECORD(Edit, a, b, c, d)
CUDALINT_RECORD(Fix, a, b, c, d, e, f, g, h)
CUDALINT_RECORD(InlinedPlace, a, b)
CUDALINT_RECORD(LaunchedKernel, a, b, c, d, e, f, g)
CUDALINT_RECORD(Timing, a, b, c, d, e, f, g, h)
CUDALINT_RECORD(Resources, a, b, c)
CUDALINT_RECORD(Count, a, b, c, d)
CUDALINT_RECORD(Usage, a, b, c, d, e)
CUDALINT_RECORD(Validation, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
CUDALINT_RECORD(Finding, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)

} // namespace cudalint
