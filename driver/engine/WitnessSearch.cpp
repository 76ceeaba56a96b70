#include "driver/engine/WitnessSearch.h"

#include "driver/engine/Agreement.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace cudalint {
namespace {

using namespace llvm;

constexpr int64_t kStepsPastBudget = 6'000'000;

bool isFault(const Finding &finding) { return infoOf(finding.check).severity == Severity::Error; }
bool isWaste(const Finding &finding) { return infoOf(finding.check).reads & (kConflicts | kReuse); }

bool isAmong(const Finding &finding, ArrayRef<Finding> others) {
  return any_of(others, [&](const Finding &other) { return other.accessKey() == finding.accessKey(); });
}

/// With sizes that leave it nothing to do, a kernel shows nothing either way.
bool usesBufferOf(const KernelFacts &run, const Finding &fault) {
  if (run.isOfGrid)
    return run.grid.attendance.contains(lineOnly(fault.frames[0]));
  return fault.buffer.empty() || any_of(run.sharedAccesses, [&](const SharedAccess &access) {
           return run.bufferOf(access).declaration.name == fault.buffer;
         });
}

bool manyFill(const KernelFacts &run, const Finding &finding) {
  return any_of(run.sharedAccesses, [&](const SharedAccess &access) {
    return access.isByManyThreads && run.bufferOf(access).declaration.name == finding.buffer;
  });
}

/// A race needs two that meet, and so does a misalignment where the buffer may start anywhere.
bool givesChance(const KernelFacts &run, const Finding &fault, const KernelFacts &witness) {
  constexpr unsigned kFewestThreads = 8;
  const auto isAttended = [&](const std::vector<SourcePlace> &frames) {
    const auto at = [&](const KernelFacts &facts) {
      const auto found = facts.grid.attendance.find(lineOnly(frames[0]));
      return found == facts.grid.attendance.end() ? Attendance() : found->second;
    };
    return at(run).blocks >= std::min(at(witness).blocks, 2U) &&
           at(run).threads >= std::min(at(witness).threads, kFewestThreads);
  };
  return fault.other.frames.empty() || (isAttended(fault.frames) && isAttended(fault.other.frames));
}

/// Whether a run shows that the fault needs values which the kernel may not be meant for.
bool refutes(const CheckedRun &run, Challenge::Size size, const Finding &fault, const KernelFacts &witness) {
  if (run.find(fault) || !usesBufferOf(run.facts, fault))
    return false;
  if (size == Challenge::Size::Huge && any_of(run.outcome.gaps, [](const Gap &gap) {
        return gap.cause == Cause::LoopCut || gap.cause == Cause::StepBudget;
      }))
    return false;
  if (run.facts.isOfGrid)
    return size != Challenge::Size::Least && run.facts.grid.overflows.empty() && givesChance(run.facts, fault, witness);
  if (fault.check != CheckId::SharedRace)
    return true;
  // Two accesses with no barrier between are a fault whatever sizes keep them from meeting, as one pass of a loop does.
  // With fewer passes, a pipeline does not come round to a stage that is in use.
  const bool isSmaller = any_of(zip(run.facts.launch.chosen, witness.launch.chosen),
                                [](const auto &each) { return std::get<0>(each).second < std::get<1>(each).second; });
  return size == Challenge::Size::Ordinary && !run.facts.leavesBuffer() && any_of(witness.races, [&](const Race &race) {
           if (race.usesOwnBarriers && isSmaller)
             return false;
           const auto isSide = [&](const Race::Side &side, const std::vector<SourcePlace> &frames) {
             return witness.sharedAccesses[side.access].where.frames == frames;
           };
           return ((isSide(race.first, fault.frames) && isSide(race.second, fault.other.frames)) ||
                   (isSide(race.second, fault.frames) && isSide(race.first, fault.other.frames))) &&
                  run.facts.exercises(witness, race);
         });
}

} // namespace

WitnessSearch::Trial *WitnessSearch::trialAt(const Point &point, bool isChallenge) {
  Launch launch = space_.launchAt(point);
  const auto known =
      find_if(trials_, [&](const Trial &trial) { return space_.areAlike(trial.run.facts.launch, launch); });
  if (known != trials_.end())
    return &*known;
  if (budget_ + (isChallenge ? kStepsPastBudget : 0) <= 0)
    return nullptr;
  const uint64_t before = runner_.simulations.effort();
  const Dim3 block = launch.block.value_or(guessedBlock_);
  trials_.push_back({runner_.run({.launch = std::move(launch), .block = block, .isTrial = true})});
  budget_ -= static_cast<int64_t>(runner_.simulations.effort() - before);
  return &trials_.back();
}

/// Leaves those of the faults that every challenge bears out.
void WitnessSearch::challenge(std::vector<Finding> &faults, const Point &point, const Trial &witness) {
  const auto hasOverrun = [&] {
    return any_of(faults, [](const Finding &fault) {
      return infoOf(fault.check).reads == kBounds || infoOf(fault.check).reads == kAllocations;
    });
  };
  for (const Challenge &other : space_.challengesOf(point, witness.run.facts.block)) {
    // An overrun that is not reported shows that the kernel is not meant for these values.
    if (witness.run.facts.leavesBuffer() && !hasOverrun())
      break;
    const Trial *trial = faults.empty() ? nullptr : trialAt(other.point, true);
    if (!trial)
      return faults.clear();
    std::erase_if(faults,
                  [&](const Finding &fault) { return refutes(trial->run, other.size, fault, witness.run.facts); });
  }
  if (witness.run.facts.leavesBuffer() && !hasOverrun())
    faults.clear();
}

bool WitnessSearch::showsAtEveryValue(const Finding &fault, const Point &point) {
  const auto bearsOut = [&](const Trial &trial) {
    const Finding *same = trial.run.find(fault);
    return same ? same->severity == Severity::Error : !usesBufferOf(trial.run.facts, fault);
  };
  return space_.isSure(point) && all_of(trials_, bearsOut) && all_of(space_.spread(), [&](const Point &other) {
           const Trial *trial = trialAt(other, true);
           return trial && bearsOut(*trial);
         });
}

void WitnessSearch::addFaults(std::vector<Finding> &findings) {
  for (const Point &point : space_.explorations()) {
    Trial *trial = trialAt(point, false);
    if (!trial)
      return;
    std::vector<Finding> faults;
    copy_if(trial->run.outcome.findings, std::back_inserter(faults), isFault);
    if (all_of(faults, [&](const Finding &fault) { return isAmong(fault, findings); }))
      continue;
    challenge(faults, point, *trial);
    for (Finding &fault : faults) {
      if (isAmong(fault, findings))
        continue;
      if (fault.severity == Severity::Error && !showsAtEveryValue(fault, point))
        fault.severity = Severity::Warning;
      findings.push_back(std::move(fault));
      trial->isWitness = true;
    }
  }
}

/// Only sizes beyond the largest block make a thread take several passes.
bool WitnessSearch::endsAtLargerSize(const Finding &finding) {
  return any_of(std::array{1536, 16384}, [&](int64_t size) {
    const std::optional<Point> point = space_.round(size);
    const Trial *trial = point ? trialAt(*point, true) : nullptr;
    return trial && !trial->run.facts.leavesBuffer() && usesBufferOf(trial->run.facts, finding) &&
           !trial->run.find(finding);
  });
}

void WitnessSearch::addWaste(Outcome &outcome, Guesses loopBounds) {
  std::vector<Finding> &findings = outcome.findings;
  const auto isNew = [&](const Finding &finding) { return isWaste(finding) && !isAmong(finding, findings); };
  std::vector<Trial *> trials;
  std::optional<Point> unit;
  for (const int64_t size : {1024, 32, 128}) {
    // The last is no point of the search, and is run only to test what the others show.
    const std::optional<Point> point = unit || size != 128 ? space_.round(size) : std::nullopt;
    Trial *trial = point ? trialAt(*point, unit.has_value()) : nullptr;
    if (!trial || trial->run.facts.leavesBuffer())
      continue;
    trials.push_back(trial);
    if (!unit && any_of(trial->run.outcome.findings, isNew))
      unit = space_.withUnitStrides(*point, loopBounds);
  }
  trials.push_back(unit ? trialAt(*unit, true) : nullptr);
  if (!trials.back())
    return;
  const auto outcomes = map_to_vector<0>(trials, [](const Trial *trial) { return trial->run.outcome; });
  for (Finding &finding : agree(outcomes, [](Scope) { return true; }).findings) {
    const auto shows = [&](const Trial *trial) { return trial->run.find(finding) != nullptr; };
    // One run shows a conflict, but the lack of reuse in one run may be owed to its sizes.
    const auto showsInFull = [&](const Trial *trial) { return shows(trial) && manyFill(trial->run.facts, finding); };
    const bool isShown = finding.conflict ? any_of(drop_end(trials), shows) : all_of(drop_end(trials), showsInFull);
    if (!isNew(finding) || !finding.assumptions.empty() || !isShown)
      continue;
    if (!finding.conflict && endsAtLargerSize(finding))
      outcome.refuted.emplace(lineOnly(finding.place), finding.check);
    for (Trial *trial : trials)
      trial->isWitness |= trial->run.facts.launch.runsLike(finding.seenIn.launch);
    findings.push_back(std::move(finding));
  }
  // What one family of the launch refutes, another cannot show.
  std::erase_if(findings, [&](const Finding &finding) {
    return isWaste(finding) && !finding.conflict && outcome.refuted.contains({lineOnly(finding.place), finding.check});
  });
}

void WitnessSearch::correct(std::vector<Finding> &findings) {
  const std::optional<Point> largest = space_.top();
  Trial *top = largest ? trialAt(*largest, false) : nullptr;
  if (!top)
    return;
  for (Finding &finding : std::exchange(findings, {})) {
    const Finding *same = top->run.find(finding);
    const auto shows = [&](const Trial &trial) { return trial.run.find(finding) != nullptr; };
    if (finding.conflict && same && same->weight < finding.weight && !top->run.facts.leavesBuffer()) {
      findings.push_back(*same);
      top->isWitness = true;
    } else if (!(finding.conflict || isFault(finding)) || top->run.facts.leavesBuffer() || any_of(trials_, shows)) {
      findings.push_back(std::move(finding));
    }
  }
}

std::vector<const CheckedRun *> WitnessSearch::explored() {
  std::vector<const CheckedRun *> runs;
  for (const Point &point : space_.explorations())
    if (const Trial *trial = trialAt(point, false))
      runs.push_back(&trial->run);
  return runs;
}

std::vector<KernelFacts> WitnessSearch::takeWitnesses() {
  std::vector<KernelFacts> runs;
  for (Trial &trial : trials_)
    if (trial.isWitness)
      runs.push_back(std::move(trial.run.facts));
  return runs;
}

} // namespace cudalint
