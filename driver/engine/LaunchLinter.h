// Lints one launch of one instantiation: with guesses for what is not known, and then with chosen values.
#pragma once

#include "analysis/search/BearingInputs.h"
#include "analysis/search/BlockGuesser.h"
#include "driver/engine/Runner.h"

namespace cudalint {

class LaunchLinter {
public:
  /// The runs that findings may come from are added to `runs`. The search takes its steps from `budget`.
  LaunchLinter(const Runner &runner, std::vector<KernelFacts> &runs, int64_t &budget)
      : runner_(runner), runs_(runs), budget_(budget) {}

  /// Empty if no block shape fits the kernel. With `searches` off, no values are chosen.
  std::optional<Outcome> lint(const Launch &launch, bool searches);
  /// The same for a launch that `instances` complete with the values that the user states.
  std::optional<Outcome> lintStated(const Launch &launch, llvm::ArrayRef<Launch> instances);
  /// What the search alone finds in a launch whose block is only known as a formula.
  Outcome searchShapeless(const Launch &launch);
  /// Takes out the findings that must hold in every launch, if they do not in such a launch with guessed shapes.
  void dropUnlessShownIn(const Launch &shapeless, llvm::MutableArrayRef<Outcome> outcomes);

  /// The steps that the search has taken.
  uint64_t searchEffort() const { return searchEffort_; }

private:
  Outcome run(const Scenario &scenario);
  /// Lints the launch only to compare other findings with, and keeps none of its runs.
  CheckedRun lintAside(const Launch &launch);
  std::optional<Outcome> lintWithGuesses(const Launch &launch, BlockGuesser &guesser);
  void dropRuledOut(std::vector<Finding> &findings, const KernelFacts &guessed, llvm::ArrayRef<LaunchFamily> families);
  /// `guessed` is the first run with guesses, if there was one.
  void search(const Launch &launch, const std::optional<KernelFacts> &guessed, BlockGuesser *guesser, Outcome &outcome);

  const Runner &runner_;
  std::vector<KernelFacts> &runs_;
  int64_t &budget_;
  std::optional<BearingInputs> bearing_;
  uint64_t searchEffort_ = 0;
};

} // namespace cudalint
