// Parses one file again, and prepares the validation of its findings.
#pragma once

#include "frontend/Environment.h"
#include "frontend/ParseInput.h"
#include "validation/Preparation.h"
#include "validation/Spec.h"

namespace cudalint {

/// One `Preparation` for each finding, in order. With no spec, not even an empty one, no launch is planned.
UnitPreparation prepareUnit(const ParseInput &input, const Environment &environment,
                            llvm::ArrayRef<const Finding *> findings, const Spec *spec,
                            const LaunchMap &fromOtherFiles = {});

} // namespace cudalint
