#include "driver/engine/GridLinter.h"

#include "analysis/models/Masks.h"
#include "analysis/search/Extremes.h"
#include "analysis/search/LaunchLimits.h"
#include "analysis/search/StatedValues.h"
#include "driver/engine/WitnessSearch.h"

namespace cudalint {
namespace {

using namespace llvm;

CheckSettings limitedTo(CheckSettings checks, Models models) {
  std::erase_if(checks.enabled, [&](CheckId check) { return !(infoOf(check).reads & models); });
  return checks;
}

class GridLinter {
public:
  GridLinter(const Runner &runner, int64_t &budget)
      : kernel_(runner.simulations.kernel), limits_(limitedTo(runner.checks, kLimits)),
        checks_(limitedTo(runner.checks, kGridModels)),
        runner_{
            .simulations = runner.simulations, .checks = checks_, .monitor = runner.monitor, .detail = Detail::Grid},
        budget_(budget) {}

  void lintLimits(const Launch &launch) {
    for (RefusedLaunch &refused :
         limits_.enabled.empty() ? std::vector<RefusedLaunch>() : findRefusedLaunches(kernel_, launch))
      append_range(outcome.findings, runChecks({.source = &kernel_.source,
                                                .launch = refused.launch,
                                                .block = refused.launch.block.value_or(Dim3()),
                                                .launchFault = refused.fault},
                                               limits_)
                                         .findings);
  }

  void lint(Launch launch) {
    const std::vector<LaunchFamily> families = std::exchange(launch.families, {});
    if (checks_.enabled.empty() || !launch.hasValidBlock() ||
        any_of(done_, [&](const Launch &other) { return other.runsLike(launch); }))
      return;
    done_.push_back(launch);
    bool hasRun = false;
    for (const LaunchFamily &family : families.empty() ? std::vector{LaunchFamily()} : families)
      hasRun |= budget_ > 0 && (launch.block || !families.empty()) && lintFamily(launch, family);
    if (!hasRun)
      outcome.gaps.push_back({launch.block ? Cause::LaunchNotRun : Cause::GuessedBlock, subjectsOf(launch),
                              launch.block && launch.place.line ? launch.place : kernel_.source.place});
  }

  Outcome outcome;

private:
  /// Global memory whose allocation is not in view leaves no gap.
  Models subjectsOf(const Launch &launch) const {
    return (any_of(launch.arguments, [](const LaunchArgument &each) { return each.isAllocated; })
                ? kGridModels & ~kMasks
                : 0) |
           (hasDoubtfulMask(kernel_) ? kMasks : 0);
  }

  Outcome run(const Launch &launch) {
    const uint64_t before = runner_.simulations.effort();
    Outcome found = runner_.run({launch, launch.block.value_or(Dim3())}).outcome;
    budget_ -= static_cast<int64_t>(runner_.simulations.effort() - before);
    return found;
  }

  /// Returns whether any of its launches could be run.
  bool lintFamily(const Launch &launch, const LaunchFamily &family) {
    if (!bearing_)
      bearing_.emplace(kernel_, Detail::Grid);
    runner_.begin("choosing values for");
    SearchSpace space(kernel_, *bearing_, launch, family);
    bool mayOverflow = mayAdmitLargeSizes(family);
    if (space.isOpen() && space.givesBlock()) {
      // The search chooses sizes freely, and so says nothing of how large they get.
      CheckSettings ofSearch = checks_;
      ofSearch.enabled.erase(CheckId::IndexOverflow);
      const Runner runner{
          .simulations = runner_.simulations, .checks = ofSearch, .monitor = runner_.monitor, .detail = Detail::Grid};
      WitnessSearch search(runner, space, Dim3(), budget_);
      search.addFaults(outcome.findings);
      for (const CheckedRun *explored : search.explored()) {
        append_range(outcome.gaps, explored->outcome.gaps);
        mayOverflow |= !explored->facts.grid.overflows.empty();
      }
    } else if (launch.block) {
      const Outcome found = run(launch);
      append_range(outcome.findings, found.findings);
      append_range(outcome.gaps, found.gaps);
    }
    budget_ -= static_cast<int64_t>(space.effort());
    if (const std::optional<Launch> largest = mayOverflow ? largestLaunchOf(launch, family) : std::nullopt)
      for (Finding &finding : run(*largest).findings) {
        finding.severity = largest->chosen.empty() ? finding.severity : Severity::Warning;
        if (finding.check == CheckId::IndexOverflow)
          outcome.findings.push_back(std::move(finding));
      }
    return launch.block || space.givesBlock();
  }

  const PreparedKernel &kernel_;
  const CheckSettings limits_, checks_;
  const Runner runner_;
  int64_t &budget_;
  std::optional<BearingInputs> bearing_;
  std::vector<Launch> done_;
};

} // namespace

Outcome lintGrids(const Runner &runner, const LaunchChoice &choice, const StatedLaunches &stated, int64_t &budget) {
  const PreparedKernel &kernel = runner.simulations.kernel;
  if (kernel.source.hasGuessedTemplateArguments || kernel.deadWork.kernelHasNoEffect)
    return {.gaps = {{Cause::GuessedTemplate, hasDoubtfulMask(kernel) ? kMasks : 0, kernel.source.place}}};
  GridLinter linter(runner, budget), ofStated(runner, budget);
  for (const Launch &launch : choice.written) {
    linter.lintLimits(launch);
    for (const Launch &instance : withStatedValues(launch, kernel.source, stated))
      ofStated.lintLimits(instance);
  }
  // A stated shape answers for the launches that show none.
  for (const Launch &launch : concat<const Launch>(choice.launches, choice.written)) {
    if (choice.isCoveredByObserved(launch) && !launch.families.empty())
      continue;
    if (launch.block || stated.blocks.empty())
      linter.lint(launch);
    for (const Launch &instance : withStatedValues(launch, kernel.source, stated))
      ofStated.lint(instance);
  }
  // A fault is an error only if it is one whatever the values are.
  for (Finding &finding : ofStated.outcome.findings)
    linter.outcome.findings.emplace_back(std::move(finding)).severity = Severity::Warning;
  return std::move(linter.outcome);
}

} // namespace cudalint
