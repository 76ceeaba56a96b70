#include "driver/engine/Runner.h"

#include "analysis/models/DescribeGrid.h"
#include "analysis/models/DescribeRun.h"

namespace cudalint {

const Finding *CheckedRun::find(const Finding &finding) const {
  const auto same =
      llvm::find_if(outcome.findings, [&](const Finding &each) { return each.accessKey() == finding.accessKey(); });
  return same == outcome.findings.end() ? nullptr : &*same;
}

void Runner::begin(const char *activity) const {
  monitor.begin(llvm::Twine(activity) + " kernel '" + simulations.kernel.source.instantiation + "'");
}

CheckedRun Runner::run(const Scenario &scenario) const {
  const PreparedKernel &kernel = simulations.kernel;
  CheckedRun result;
  if (kernel.deadWork.kernelHasNoEffect) {
    result.facts = describeSource(kernel, scenario);
  } else {
    begin("simulating");
    const std::unique_ptr<Trace> trace = simulations.run(scenario, detail);
    monitor.simulated(kernel, scenario, *trace);
    begin("examining the trace of");
    result.facts = detail == Detail::Grid ? describeGrid(simulations, scenario, *trace)
                                          : describeRun(simulations, scenario, *trace, keepsFootprints);
  }
  monitor.described(result.facts);
  begin("running the checks on");
  result.outcome = runChecks(result.facts, checks);
  return result;
}

} // namespace cudalint
