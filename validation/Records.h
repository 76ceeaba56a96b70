// Makes the plans, trials and results that pass between processes serialisable.
#pragma once

#include "core/Records.h"
#include "validation/Preparation.h"
#include "validation/Trial.h"
#include "validation/run/Signature.h"

namespace cudalint {

CUDALINT_RECORD(Field, a, b)
CUDALINT_RECORD(BufferPlan, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
CUDALINT_RECORD(TextureUse, a, b)
CUDALINT_RECORD(ArgumentPlan, a, b, c, d, e, f, g, h, i)
CUDALINT_RECORD(LaunchPlan, a, b, c, d, e, f, g, h, i, j, k, l)
CUDALINT_RECORD(DeadCodeEdits, a, b, c)
CUDALINT_RECORD(PtxChange, a, b, c)
CUDALINT_RECORD(Preparation, a, b, c, d, e, f, g, h, i, j, k, l)
CUDALINT_RECORD(UnitPreparation, a, b)
CUDALINT_RECORD(Version, a, b, c, d)
CUDALINT_RECORD(Trial, a, b, c, d, e, f, g, h, i)
CUDALINT_RECORD(Comparison, a, b, c)
CUDALINT_RECORD(TrialResult, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
CUDALINT_RECORD(Signature, a, b, c, d, e, f, g)
CUDALINT_RECORD(UnitSignatures, a, b, c)

} // namespace cudalint
