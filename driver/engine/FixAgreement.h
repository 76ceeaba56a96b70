// A fix is judged in one translation unit, but a header is part of several. This compares what they propose.
#pragma once

#include "driver/engine/Plan.h"

namespace cudalint {

/// Adds a condition to each fix whose code another unit also compiles, unless that unit has the same fix on no other
/// conditions. `results` are those of the plan's jobs.
void doubtFixesThatOtherUnitsLack(Plan &plan, llvm::MutableArrayRef<UnitResult> results, Sources &sources);

} // namespace cudalint
