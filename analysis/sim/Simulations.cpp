#include "analysis/sim/Simulations.h"

namespace cudalint {

std::unique_ptr<Trace> Simulations::run(const Scenario &scenario, Detail detail) {
  if (kept_ && kept_->program.detail == detail && keptScenario_.runsLike(scenario))
    return std::move(kept_);
  constexpr uint64_t kStepsPerEvent = 16;
  std::unique_ptr<Trace> trace = simulate(kernel, scenario, detail);
  effort_ += trace->values.work() / 16 + trace->events.size() * kStepsPerEvent;
  return trace;
}

std::unique_ptr<Trace> Simulations::runInPlaceOfKept(const Scenario &scenario) {
  if (!keptScenario_.runsLike(scenario))
    kept_.reset();
  return run(scenario);
}

void Simulations::keep(const Scenario &scenario, std::unique_ptr<Trace> trace) {
  keptScenario_ = scenario;
  kept_ = std::move(trace);
}

} // namespace cudalint
