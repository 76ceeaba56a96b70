// The simulations of one kernel: counts what they cost, and spares one that has just been made.
#pragma once

#include "analysis/sim/Simulator.h"

namespace cudalint {

class Simulations {
public:
  explicit Simulations(const PreparedKernel &kernel) : kernel(kernel) {}

  std::unique_ptr<Trace> run(const Scenario &scenario, Detail detail = Detail::Addresses);
  /// The same, but a kept trace of another scenario is freed first.
  std::unique_ptr<Trace> runInPlaceOfKept(const Scenario &scenario);
  /// Holds one trace, for the next `run` of its scenario to take.
  void keep(const Scenario &scenario, std::unique_ptr<Trace> trace);
  /// Roughly the steps that all of them have taken.
  uint64_t effort() const { return effort_; }

  const PreparedKernel &kernel;

private:
  Scenario keptScenario_;
  std::unique_ptr<Trace> kept_;
  uint64_t effort_ = 0;
};

} // namespace cudalint
