// Moves a report on embedded programs to the files in which they are written.
#pragma once

#include "driver/engine/Report.h"

namespace cudalint {

/// Afterwards, only the names of units are those of programs. It also lists the kernels whose text is not known.
void moveToHosts(Report &report, Plan &plan, Configuration &configuration, Sources &sources);

} // namespace cudalint
