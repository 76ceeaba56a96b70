// Simulates one scenario of a kernel, and runs the checks on what it showed.
#pragma once

#include "analysis/sim/Simulations.h"
#include "checks/Checks.h"
#include "driver/engine/Monitor.h"

namespace cudalint {

struct CheckedRun {
  KernelFacts facts;
  Outcome outcome;

  /// Its finding of the same check at the same access, or null.
  const Finding *find(const Finding &finding) const;
};

struct Runner {
  CheckedRun run(const Scenario &scenario) const;
  /// `activity` comes before the kernel's name, as in "simulating".
  void begin(const char *activity) const;

  Simulations &simulations;
  const CheckSettings &checks;
  Monitor &monitor;
  bool keepsFootprints = false;
  Detail detail = Detail::Addresses;
};

} // namespace cudalint
