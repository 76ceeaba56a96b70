#include "driver/engine/KernelLinter.h"

#include "analysis/models/Completeness.h"
#include "analysis/models/DescribeRun.h"
#include "analysis/search/BlockGuesser.h"
#include "analysis/search/LaunchChoice.h"
#include "driver/engine/Agreement.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

/// The steps after which no more of a kernel's instantiations in one file are begun.
constexpr uint64_t kKernelEffort = 15'000'000;
/// A finding must hold in this many of the likeliest shapes, where the launch gives none.
constexpr size_t kGuessedShapes = 3;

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

/// Leaves nothing that rests on guessed values, either to report or to choose a layout by.
void dropGuesses(Outcome &outcome, llvm::MutableArrayRef<KernelFacts> runs) {
  std::erase_if(outcome.findings, [](const Finding &finding) {
    return !finding.assumptions.empty() && infoOf(finding.check).scope == Scope::AnyLaunch;
  });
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
                                                     .isGuessed = kernel.isGuessed}} {}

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
      lintInstantiation(simulations, instantiation, outcomes);
      effort += simulations.effort();
    }
    const bool hasAll = kernel_.problem.empty() && begun == kernel_.instantiations.size();
    if (begun < kernel_.instantiations.size())
      addGap(Cause::InstantiationsNotRun, kAllModels, std::to_string(kernel_.instantiations.size()));

    Outcome agreed = agree(outcomes, kernel_.isGuessed ? always : unlessOneLaunchSuffices);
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

  void lintInstantiation(Simulations &simulations, const LoweredInstantiation &instantiation,
                         std::vector<Outcome> &outcomes) {
    const LaunchChoice choice =
        chooseLaunches(simulations.kernel, kernel_.place, instantiation.launches, request_.hints);
    request_.monitor.choseLaunches(simulations.kernel, choice.launches);
    llvm::append_range(linted_.result.gaps, choice.gaps);
    (choice.isKnown ? linted_.result.launchedSymbols : linted_.result.unlaunchedSymbols)
        .push_back(instantiation.source.symbol);
    if (choice.isKnown && !kernel_.isGuessed)
      linted_.result.knowledge = LaunchKnowledge::Launch;
    for (const Launch &launch : choice.launches) {
      const size_t earlierRuns = linted_.runs.size();
      std::optional<Outcome> outcome = lintLaunch(simulations, launch);
      if (!outcome) {
        addGap(Cause::NoShapeFits, kAllModels);
        continue;
      }
      if (choice.isCoveredByObserved(launch))
        dropGuesses(*outcome, llvm::MutableArrayRef(linted_.runs).drop_front(earlierRuns));
      outcomes.push_back(std::move(*outcome));
    }
  }

  KernelFacts factsOf(Simulations &simulations, const Scenario &scenario) const {
    const PreparedKernel &kernel = simulations.kernel;
    if (kernel.deadWork.kernelHasNoEffect)
      return describeSource(kernel, scenario);
    begin("simulating", kernel.source);
    const std::unique_ptr<Trace> trace = simulations.run(scenario);
    request_.monitor.simulated(kernel, scenario, *trace);
    begin("examining the trace of", kernel.source);
    return describeRun(simulations, scenario, *trace, request_.checksFix);
  }

  Outcome run(Simulations &simulations, const Scenario &scenario) {
    const KernelFacts &facts = linted_.runs.emplace_back(factsOf(simulations, scenario));
    request_.monitor.described(facts);
    begin("running the checks on", *facts.source);
    return runChecks(facts, request_.checks);
  }

  /// Other guesses are run only where they could refute a finding or reach new code.
  std::optional<Outcome> lintLaunch(Simulations &simulations, const Launch &launch) {
    begin("guessing the block shape of", simulations.kernel.source);
    BlockGuesser guesser(simulations, launch);
    GuessedBlocks blocks = launch.block ? GuessedBlocks{{*launch.block}} : guesser.guess(1);
    if (!blocks.fit)
      return std::nullopt;
    std::vector<Outcome> outcomes{run(simulations, {launch, blocks.shapes[0]})};
    const bool isOpen = !outcomes[0].findings.empty() || !linted_.runs.back().unreached.empty();
    const Guesses strides = linted_.runs.back().possibleStrides;
    if (isOpen && linted_.runs.back().usedGuesses)
      outcomes.push_back(run(simulations, {launch, blocks.shapes[0], 1}));
    if (strides &&
        llvm::any_of(outcomes[0].findings, [](const Finding &finding) { return !finding.assumptions.empty(); }))
      outcomes.push_back(run(simulations, {launch, blocks.shapes[0], 0, strides}));
    if (isOpen && !launch.block) {
      begin("guessing the block shape of", simulations.kernel.source);
      blocks = guesser.guess(kGuessedShapes);
    }
    for (size_t next = 1; isOpen && next < blocks.shapes.size(); ++next)
      outcomes.push_back(run(simulations, {launch, blocks.shapes[next]}));

    Outcome agreed = agree(outcomes, always);
    for (const Outcome &outcome : outcomes)
      for (const Finding &finding : outcome.findings)
        if (const Models models = infoOf(finding.check).reads & (kSharedModels | kBarriers);
            models && llvm::none_of(agreed.findings, [&](const Finding &kept) { return kept.key() == finding.key(); }))
          agreed.gaps.push_back({Cause::SomeGuessesOnly, models, finding.place});
    const std::string shapes =
        llvm::join(llvm::map_range(blocks.shapes, [](Dim3 shape) { return shape.text(); }), ", ");
    for (Finding &finding : agreed.findings)
      if (!launch.block && infoOf(finding.check).scope != Scope::Source)
        finding.assumptions.push_back("the block shape is not known; the finding holds for " + shapes);
    return agreed;
  }

  const LoweredKernel &kernel_;
  const KernelLintRequest &request_;
  LintedKernel linted_;
};

} // namespace

std::vector<LintedKernel> lintKernels(LoweredUnit &unit, const KernelLintRequest &request) {
  std::vector<LintedKernel> linted;
  linted.reserve(unit.kernels.size());
  request.monitor.begin("reading inline PTX");
  Flattener flattener(*unit.module);
  for (const LoweredKernel &kernel : unit.kernels) {
    linted.push_back(KernelLinter(kernel, request).lint(flattener));
    request.monitor.finished(linted.back().result);
  }
  return linted;
}

} // namespace cudalint
