#include "driver/engine/KernelLinter.h"

#include "analysis/models/Completeness.h"
#include "analysis/search/LaunchChoice.h"
#include "analysis/search/StatedValues.h"
#include "driver/engine/Agreement.h"
#include "driver/engine/GridLinter.h"
#include "driver/engine/KernelCache.h"
#include "driver/engine/KernelHelpers.h"
#include "driver/engine/LaunchLinter.h"

#include <llvm/ADT/ScopeExit.h>

namespace cudalint {
namespace {

/// The steps after which no more of a kernel's instantiations in one file are begun.
constexpr uint64_t kKernelEffort = 15'000'000;
/// Those after which its search chooses no more values.
constexpr int64_t kSearchEffort = 1'500'000;

/// Orders the instantiations so that the first ones sample the whole list, in case the budget runs out. Short lists are
/// unchanged.
std::vector<size_t> spreadOrder(size_t count) {
  constexpr size_t kFirstRound = 16;
  const size_t stride = count / kFirstRound | 1;
  std::vector<size_t> order;
  order.reserve(count);
  for (size_t start = 0; start < stride; ++start)
    for (size_t index = start; index < count; index += stride)
      order.push_back(index);
  return order;
}

bool needsOneLaunch(const Finding &finding) { return infoOf(finding.check).scope == Scope::AnyLaunch; }

/// Leaves nothing that rests on guessed values, either to report or to choose a layout by.
void dropGuesses(Outcome &outcome, llvm::MutableArrayRef<KernelFacts> runs) {
  std::erase_if(outcome.findings,
                [](const Finding &finding) { return !finding.assumptions.empty() && needsOneLaunch(finding); });
  outcome.gaps.clear(); // The observed launch has those that remain.
  for (KernelFacts &run : runs)
    for (const SharedAccess &access : run.sharedAccesses)
      if (access.conflict && access.conflict->guessed)
        run.buffers[access.buffer].requests.clear();
}

bool always(Scope) { return true; }
bool unlessOneLaunchSuffices(Scope scope) { return scope != Scope::AnyLaunch; }

class KernelLinter {
public:
  KernelLinter(const LoweredKernel &kernel, const KernelLintRequest &request)
      : kernel_(kernel), request_(request), linted_{{.name = kernel.name,
                                                     .place = kernel.place,
                                                     .isLaunched = kernel.isLaunched,
                                                     .isGuessed = kernel.isGuessed}} {
    if (const auto stated = request.hints.stated.find({kernel.place.file, kernel.place.line});
        stated != request.hints.stated.end())
      stated_ = stated->second;
    for (const LoweredInstantiation &instantiation : kernel.instantiations)
      for (const std::string &name : llvm::make_first_range(stated_.values))
        linted_.result.statedArguments[name] |=
            llvm::any_of(instantiation.source.integers, [&](const ScalarArgument &each) { return each.hasName(name); });
  }

  LintedKernel lint(Flattener &flattener) {
    KernelResult &result = linted_.result;
    if (!kernel_.problem.empty())
      addGap(Cause::NotAnalysed, kAllModels, kernel_.problem);
    std::vector<Outcome> outcomes;
    uint64_t effort = 0;
    size_t begun = 0;
    for (const size_t index : spreadOrder(kernel_.instantiations.size())) {
      if (effort > kKernelEffort)
        break;
      ++begun;
      const LoweredInstantiation &instantiation = kernel_.instantiations[index];
      begin("inlining and slicing", instantiation.source);
      // With its helpers inlined, one instantiation may take 20 MB. Nothing that is kept points into it.
      const llvm::scope_exit release([&] { instantiation.function->deleteBody(); });
      auto prepared = PreparedKernel::create(flattener, *instantiation.function, instantiation.source);
      if (!prepared) {
        addGap(Cause::NotAnalysed, kAllModels, toString(prepared.takeError()));
        continue;
      }
      result.knowledge = std::max(result.knowledge, kernel_.isGuessed ? LaunchKnowledge::GuessedTemplate
                                                                      : LaunchKnowledge::GuessedLaunch);
      request_.monitor.prepared(**prepared);
      result.usesSharedMemory |= (subjectsOf(**prepared) & kSharedModels) != 0;
      Simulations simulations(**prepared);
      effort += lintInstantiation(simulations, instantiation, outcomes);
    }
    const bool hasAll = kernel_.problem.empty() && begun == kernel_.instantiations.size();
    if (begun < kernel_.instantiations.size())
      addGap(Cause::InstantiationsNotRun, kAllModels, std::to_string(kernel_.instantiations.size()));

    Outcome agreed = agree(outcomes, kernel_.isGuessed ? always : unlessOneLaunchSuffices);
    llvm::append_range(agreed.findings, searched_);
    keepWorstOfEachAccess(agreed.findings);
    if (kernel_.hasArbitraryGuess) {
      std::erase_if(agreed.gaps, [](const Gap &gap) { return gap.cause == Cause::GuessedTemplate; });
      addGap(Cause::ArbitraryTemplate, kAllModels & ~kSyntax & ~kLiveness);
    }
    std::erase_if(agreed.findings, [&](const Finding &finding) {
      const Scope scope = infoOf(finding.check).scope;
      return (kernel_.hasArbitraryGuess && scope != Scope::Source) || (!hasAll && scope != Scope::AnyLaunch);
    });

    linted_.reached = std::move(agreed.reached);
    result.findings = std::move(agreed.findings);
    llvm::append_range(result.gaps, agreed.gaps);
    // Of a kernel that was skipped, the first reason is the one to act on.
    if (result.knowledge == LaunchKnowledge::None)
      result.gaps.resize(1);
    tidy(result.gaps);
    if (result.findings.empty() && !request_.checksFix)
      linted_.runs.clear();
    return std::move(linted_);
  }

private:
  void begin(const char *activity, const KernelSource &source) const {
    request_.monitor.begin(llvm::Twine(activity) + " kernel '" + source.instantiation + "'");
  }

  void addGap(Cause cause, Models models, std::string subject = "") {
    linted_.result.gaps.push_back({cause, models, kernel_.place, std::move(subject)});
  }

  /// Returns the steps that it took, without those of the search.
  uint64_t lintInstantiation(Simulations &simulations, const LoweredInstantiation &instantiation,
                             std::vector<Outcome> &outcomes) {
    const LaunchChoice choice =
        chooseLaunches(simulations.kernel, kernel_.place, instantiation.launches, request_.hints);
    request_.monitor.choseLaunches(simulations.kernel, choice.launches);
    llvm::append_range(linted_.result.gaps, choice.gaps);
    (choice.isKnown ? linted_.result.launchedSymbols : linted_.result.unlaunchedSymbols)
        .push_back(instantiation.source.symbol);
    if (choice.isKnown && !kernel_.isGuessed)
      linted_.result.knowledge = LaunchKnowledge::Launch;
    const CheckSettings checks = request_.checksFix ? withAllErrors(request_.checks) : request_.checks;
    const Runner runner{simulations, checks, request_.monitor, request_.checksFix};
    LaunchLinter linter(runner, linted_.runs, searchBudget_);
    for (const Launch &launch : choice.launches) {
      const size_t earlierRuns = linted_.runs.size();
      const bool isCovered = choice.isCoveredByObserved(launch);
      const std::vector<Launch> instances = withStatedValues(launch, instantiation.source, stated_);
      std::optional<Outcome> outcome =
          instances.empty() ? linter.lint(launch, !isCovered) : linter.lintStated(launch, instances);
      if (!outcome) {
        addGap(Cause::NoShapeFits, kAllModels);
        continue;
      }
      if (isCovered && instances.empty())
        dropGuesses(*outcome, llvm::MutableArrayRef(linted_.runs).drop_front(earlierRuns));
      outcomes.push_back(std::move(*outcome));
    }
    for (const Launch &launch : choice.shapeless) {
      const std::vector<Launch> instances = withStatedValues(launch, instantiation.source, stated_);
      const std::optional<Outcome> outcome =
          instances.empty() ? linter.searchShapeless(launch) : linter.lintStated(launch, instances);
      if (outcome)
        llvm::copy_if(outcome->findings, std::back_inserter(searched_), needsOneLaunch);
      linter.dropUnlessShownIn(instances.empty() ? launch : instances[0], outcomes);
    }
    const uint64_t effort = simulations.effort() - linter.searchEffort();
    // The runs of grids are not kept, so a check that is off has nothing to compare with.
    const Outcome grids = lintGrids({simulations, request_.checks, request_.monitor}, choice, stated_, gridBudget_);
    llvm::append_range(searched_, grids.findings);
    llvm::copy_if(grids.gaps, std::back_inserter(linted_.result.gaps), [](const Gap &gap) { return gap.models != 0; });
    return effort;
  }

  const LoweredKernel &kernel_;
  const KernelLintRequest &request_;
  LintedKernel linted_;
  StatedLaunches stated_;
  std::vector<Finding> searched_; ///< In launches that only the search could run, and in whole grids.
  int64_t searchBudget_ = kSearchEffort, gridBudget_ = kSearchEffort;
};

} // namespace

std::vector<LintedKernel> lintKernels(LoweredUnit &unit, const KernelLintRequest &request) {
  std::vector<LintedKernel> linted;
  linted.reserve(unit.kernels.size());
  request.monitor.begin("reading inline PTX");
  Flattener flattener(*unit.module);
  const auto lint = [&](size_t index, const KernelLintRequest &own) {
    std::optional<LintedKernel> stored = own.cache ? own.cache->find(unit.kernels[index]) : std::nullopt;
    return stored ? std::move(*stored) : KernelLinter(unit.kernels[index], own).lint(flattener);
  };
  KernelHelpers helpers(request.idleCores, unit.kernels.size(), [&](size_t index) {
    Monitor silent;
    return lint(index, {.hints = request.hints, .checks = request.checks, .monitor = silent, .cache = request.cache});
  });
  for (size_t index = 0; index < unit.kernels.size(); ++index) {
    std::optional<LintedKernel> helped = helpers.take(index);
    linted.push_back(helped ? std::move(*helped) : lint(index, request));
    request.monitor.finished(linted.back().result);
  }
  return linted;
}

} // namespace cudalint
