// Tells that a path through host code cannot be taken.
#pragma once

#include "frontend/host/HostTerm.h"

namespace cudalint {

/// Whether they cannot all hold, going by their logic and by the bounds on each integer that the last one tests.
/// There must be at least one.
bool contradict(const PathConditions &conditions);

} // namespace cudalint
