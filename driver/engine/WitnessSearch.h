// Reruns a kernel at chosen values of a launch's inputs, and decides what each fault that shows is worth.
#pragma once

#include "analysis/search/SearchSpace.h"
#include "driver/engine/Runner.h"

#include <list>

namespace cudalint {

class WitnessSearch {
public:
  /// `guessedBlock` stands in where the family gives none. No new point is explored once `budget` steps are spent,
  /// and they are taken from it. All must outlive the search.
  WitnessSearch(const Runner &runner, SearchSpace &space, Dim3 guessedBlock, int64_t &budget)
      : runner_(runner), space_(space), guessedBlock_(guessedBlock), budget_(budget) {}

  /// Adds the faults, such as races and overruns, that `findings` lacks.
  void addFaults(std::vector<Finding> &findings);
  /// Adds the bank conflicts and single-use buffers that show at round sizes and with strides of 1.
  void addWaste(Outcome &outcome, Guesses loopBounds);
  /// Where the host code bounds a size, puts right the findings that rest on a larger guess.
  void correct(std::vector<Finding> &findings);

  /// The runs in which `addFaults` looked for faults.
  std::vector<const CheckedRun *> explored();
  /// The runs that its findings come from.
  std::vector<KernelFacts> takeWitnesses();

private:
  struct Trial {
    CheckedRun run;
    bool isWitness = false;
  };

  /// Null once the budget is spent. A fault is put to the test even some way past it.
  Trial *trialAt(const Point &point, bool isChallenge);
  void challenge(std::vector<Finding> &faults, const Point &point, const Trial &witness);
  bool endsAtLargerSize(const Finding &finding);
  bool showsAtEveryValue(const Finding &fault, const Point &point);

  const Runner &runner_;
  SearchSpace &space_;
  Dim3 guessedBlock_;
  int64_t &budget_;
  std::list<Trial> trials_;
};

} // namespace cudalint
