// Finds values that the host code supports, and at which the GPU refuses its launch.
#pragma once

#include "analysis/program/PreparedKernel.h"

namespace cudalint {

struct RefusedLaunch {
  Launch launch;
  LaunchFault fault;
};

/// At most one for each statement that makes the launch.
std::vector<RefusedLaunch> findRefusedLaunches(const PreparedKernel &kernel, const Launch &written);

} // namespace cudalint
