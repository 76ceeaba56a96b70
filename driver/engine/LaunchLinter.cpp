#include "driver/engine/LaunchLinter.h"

#include "analysis/models/Completeness.h"
#include "analysis/search/Extremes.h"
#include "driver/engine/Agreement.h"
#include "driver/engine/GuessedRaces.h"
#include "driver/engine/WitnessSearch.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

using namespace llvm;

/// A finding must hold in this many of the likeliest shapes, where the launch gives none.
constexpr size_t kGuessedShapes = 3;
constexpr Models kSearchedModels = kSharedModels | kBarriers;

bool isRace(const Finding &finding) { return finding.check == CheckId::SharedRace; }

/// The launch with the arguments that the host code keeps below their guess, if there are any.
std::optional<Launch> withSmallArguments(Launch launch, const LaunchFamily &family) {
  const std::optional<Point> point = Extremes(family).near(kRoundGuess);
  const size_t known = launch.arguments.size();
  const Point wished(family.inputs.size(), kRoundGuess);
  for (const auto &[parameter, offset, term] : point ? ArrayRef(family.arguments) : ArrayRef<ArgumentTerm>())
    if (const std::optional<int64_t> value = Evaluation(family, *point).integerOf(term);
        value && *value < kRoundGuess && value < Evaluation(family, wished).integerOf(term))
      launch.arguments.push_back({parameter, offset, value});
  return launch.arguments.size() > known ? std::optional(launch) : std::nullopt;
}

} // namespace

Outcome LaunchLinter::run(const Scenario &scenario) {
  CheckedRun checked = runner_.run(scenario);
  runs_.push_back(std::move(checked.facts));
  return std::move(checked.outcome);
}

/// Other guesses are run only where they could refute a finding or reach new code.
std::optional<Outcome> LaunchLinter::lintWithGuesses(const Launch &launch, BlockGuesser &guesser) {
  runner_.begin("guessing the block shape of");
  GuessedBlocks blocks = launch.block ? GuessedBlocks{{*launch.block}} : guesser.guess(1);
  if (!blocks.fit)
    return std::nullopt;
  const size_t first = runs_.size();
  std::vector<Outcome> outcomes{run({launch, blocks.shapes[0]})};
  const bool isOpen = !outcomes[0].findings.empty() || !runs_.back().unreached.empty();
  const Guesses strides = runs_.back().possibleStrides;
  if (isOpen && runs_.back().usedGuesses)
    outcomes.push_back(run({launch, blocks.shapes[0], 1}));
  if (strides && any_of(outcomes[0].findings, [](const Finding &finding) { return !finding.assumptions.empty(); }))
    outcomes.push_back(run({launch, blocks.shapes[0], 0, strides}));
  if (isOpen && !launch.block) {
    runner_.begin("guessing the block shape of");
    blocks = guesser.guess(kGuessedShapes);
  }
  for (size_t next = 1; isOpen && next < blocks.shapes.size(); ++next)
    outcomes.push_back(run({launch, blocks.shapes[next]}));

  Outcome agreed = agree(outcomes, [](Scope) { return true; });
  if (!launch.block)
    judgeGuessedRaces(agreed.findings, runs_[first], guesser, runner_);
  for (const Outcome &outcome : outcomes)
    for (const Finding &finding : outcome.findings)
      if (const Models models = infoOf(finding.check).reads & kSearchedModels;
          models && none_of(agreed.findings, [&](const Finding &kept) { return kept.key() == finding.key(); }))
        agreed.gaps.push_back({Cause::SomeGuessesOnly, models, finding.place});
  const std::string shapes = join(map_range(blocks.shapes, [](Dim3 shape) { return shape.text(); }), ", ");
  for (Finding &finding : agreed.findings)
    if (!launch.block && infoOf(finding.check).scope != Scope::Source)
      finding.assumptions.push_back("the block shape is not known; the finding holds for " + shapes);
  return agreed;
}

/// The search does not look at these findings, so a guess that the host code rules out is caught here.
void LaunchLinter::dropRuledOut(std::vector<Finding> &findings, const KernelFacts &guessed,
                                ArrayRef<LaunchFamily> families) {
  const auto restsOnGuess = [](const Finding &finding) {
    return !finding.assumptions.empty() && (infoOf(finding.check).reads & (kSectors | kWork));
  };
  if (families.empty() || none_of(findings, restsOnGuess))
    return;
  const auto small =
      map_to_vector(families, [&](const LaunchFamily &family) { return withSmallArguments(guessed.launch, family); });
  if (is_contained(small, std::nullopt))
    return;
  std::vector<CheckedRun> admitted;
  for (const std::optional<Launch> &launch : small)
    admitted.push_back(runner_.run({*launch, guessed.block}));
  std::erase_if(findings, [&](const Finding &finding) {
    return restsOnGuess(finding) && none_of(admitted, [&](const CheckedRun &run) { return run.find(finding); });
  });
}

void LaunchLinter::search(const Launch &launch, const std::optional<KernelFacts> &guessed, BlockGuesser *guesser,
                          Outcome &outcome) {
  const PreparedKernel &kernel = runner_.simulations.kernel;
  if (kernel.source.hasGuessedTemplateNumbers || kernel.deadWork.kernelHasNoEffect || !subjectsOf(kernel))
    return;
  if (!bearing_)
    bearing_.emplace(kernel);
  const uint64_t before = runner_.simulations.effort();
  Launch written = launch;
  const std::vector<LaunchFamily> families = std::exchange(written.families, {});
  for (const LaunchFamily &family : families.empty() ? std::vector{LaunchFamily()} : families) {
    if (budget_ <= 0)
      break;
    runner_.begin("choosing values for");
    SearchSpace space(kernel, *bearing_, written, family);
    WitnessSearch search(runner_, space, guessed ? guessed->block : Dim3(), budget_);
    if (space.isOpen() && space.givesBlock()) {
      // Real shapes overrule guessed ones.
      std::erase_if(outcome.findings, [](const Finding &each) { return isRace(each) && !each.seenIn.launch.block; });
      search.addFaults(outcome.findings);
      if (families.size() == 1 && launch.block)
        search.correct(outcome.findings);
      search.addWaste(outcome, guessed ? guessed->loopBounds : 0);
    } else if (space.isOpen() && guessed && guesser) {
      std::vector<Finding> all = outcome.findings;
      search.addFaults(all);
      all.erase(all.begin(), all.begin() + std::ssize(outcome.findings));
      for (KernelFacts &witness : search.takeWitnesses()) {
        std::vector<Finding> own;
        copy_if(all, std::back_inserter(own),
                [&](const Finding &each) { return each.seenIn.launch.runsLike(witness.launch); });
        judgeGuessedRaces(own, witness, *guesser, runner_);
        append_range(outcome.findings, own);
        runs_.push_back(std::move(witness));
      }
    }
    append_range(runs_, search.takeWitnesses());
    budget_ -= static_cast<int64_t>(space.effort());
  }
  searchEffort_ += runner_.simulations.effort() - before;
}

std::optional<Outcome> LaunchLinter::lint(const Launch &launch, bool searches) {
  Launch fixed = launch;
  fixed.families.clear();
  BlockGuesser guesser(runner_.simulations, fixed);
  const size_t first = runs_.size();
  std::optional<Outcome> outcome = lintWithGuesses(fixed, guesser);
  if (outcome)
    dropRuledOut(outcome->findings, runs_[first], launch.families);
  if (!searches)
    return outcome;
  if (!outcome) {
    Outcome found = searchShapeless(launch);
    found.gaps.push_back({Cause::NoShapeFits, kAllModels, runner_.simulations.kernel.source.place});
    return found.findings.empty() ? std::nullopt : std::optional(found);
  }
  if ((modelsOf(outcome->gaps) & kSearchedModels) ||
      any_of(outcome->findings, [](const Finding &each) { return infoOf(each.check).reads & kSearchedModels; }))
    search(launch, runs_[first], &guesser, *outcome);
  // Waste is better shown, and timed, in a launch that stays inside its buffers.
  if (any_of(drop_begin(runs_, first), [](const KernelFacts &run) { return run.mayLeaveBuffer; }))
    for (Finding &finding : outcome->findings)
      finding.weight = finding.share ? 0 : finding.weight;
  return outcome;
}

Outcome LaunchLinter::searchShapeless(const Launch &launch) {
  Outcome outcome;
  search(launch, std::nullopt, nullptr, outcome);
  return outcome;
}

CheckedRun LaunchLinter::lintAside(const Launch &launch) {
  const size_t runs = runs_.size();
  CheckedRun aside{.outcome = lint(launch, true).value_or(Outcome())};
  runs_.resize(runs);
  return aside;
}

void LaunchLinter::dropUnlessShownIn(const Launch &shapeless, MutableArrayRef<Outcome> outcomes) {
  const auto needsEveryLaunch = [](const Finding &each) { return infoOf(each.check).scope == Scope::EveryLaunch; };
  if (none_of(outcomes, [&](const Outcome &outcome) { return any_of(outcome.findings, needsEveryLaunch); }))
    return;
  const CheckedRun guessed = lintAside(shapeless);
  for (Outcome &outcome : outcomes)
    std::erase_if(outcome.findings, [&](const Finding &finding) {
      return needsEveryLaunch(finding) && guessed.outcome.reached.contains(lineOnly(finding.place)) &&
             !guessed.find(finding);
    });
}

std::optional<Outcome> LaunchLinter::lintStated(const Launch &launch, ArrayRef<Launch> instances) {
  std::vector<Outcome> outcomes;
  for (const Launch &instance : instances)
    if (std::optional<Outcome> outcome = lint(instance, true))
      outcomes.push_back(std::move(*outcome));
  if (outcomes.empty())
    return std::nullopt;
  Outcome agreed = agree(outcomes, [](Scope scope) { return scope != Scope::AnyLaunch; });
  const auto isError = [](const Finding &finding) { return finding.severity == Severity::Error; };
  if (none_of(agreed.findings, isError))
    return agreed;

  // A fault is an error only if it is one whatever the values are.
  const CheckedRun unstated = lintAside(launch);
  for (Finding &finding : agreed.findings)
    if (const Finding *same = unstated.find(finding); isError(finding) && !(same && isError(*same)))
      finding.severity = Severity::Warning;
  return agreed;
}

} // namespace cudalint
