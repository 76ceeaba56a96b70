#include "validation/Judge.h"

#include "validation/Statistics.h"

#include <llvm/Support/FormatVariadic.h>

namespace cudalint {
namespace {

using llvm::formatv;

/// An instruction's mean cost must be this far above the ideal, since only some of its requests may be bad ones.
constexpr double kLeastWaste = 1.1;

Validation measurementsOf(const TrialResult &result) {
  Validation validation =
      result.stage == Stage::SetUp ? Validation() : Validation{.before = result.before, .after = result.after};
  if (result.stage != Stage::Done) {
    validation.reason = (result.stage == Stage::SetUp      ? "the set-up "
                         : result.stage == Stage::Original ? "the original "
                         : result.stage == Stage::Changed  ? "the changed kernel "
                                                           : "a timed launch ") +
                        result.failure;
    return validation;
  }
  validation.outputs = result.comparison.changesMemory || result.comparison.match != Match::Same
                           ? result.comparison.text
                           : "it changes no memory";
  validation.timing = result.timing;
  validation.fullTiming = result.fullTiming;
  validation.keptMicroseconds = result.keptMicroseconds;
  return validation;
}

Validation with(Validation validation, Verdict verdict, std::string reason) {
  validation.verdict = verdict;
  validation.reason = std::move(reason);
  return validation;
}

} // namespace

Validation notValidated(std::string reason) { return {.reason = std::move(reason)}; }

Validation judgeFix(const TrialResult &result) {
  Validation measured = measurementsOf(result);
  if (result.stage == Stage::Changed)
    return with(measured, Verdict::FixDiffers, "with the fix, the kernel " + result.failure);
  if (result.stage != Stage::Done)
    return measured;
  if (result.comparison.match == Match::Different)
    return with(measured, Verdict::FixDiffers, result.comparison.text);
  if (result.comparison.match == Match::Unstable)
    return with(measured, Verdict::NotValidated, result.comparison.text + ", so the results cannot be compared");
  if (!result.comparison.changesMemory)
    return with(measured, Verdict::NotValidated, kWroteNothing);
  const Verdict verdict = verdictOf(*result.timing);
  if (verdict == Verdict::NotValidated)
    return with(measured, verdict, "the timings are too noisy; is something else using the GPU?");
  const bool gainsWhenFull = result.fullTiming && verdictOf(*result.fullTiming) == Verdict::Confirmed;
  if (verdict != Verdict::NoGain || !result.isSmall || (result.fullTiming && !gainsWhenFull))
    return with(measured, verdict, "");
  return with(measured, verdict,
              gainsWhenFull ? "this launch is too small to show the difference"
                            : "this launch may be too small to show a difference");
}

Validation judgeBound(const TrialResult &result) {
  Validation measured = measurementsOf(result);
  measured.after.reset();
  measured.outputs.clear();
  // What a fix could gain shows best where the GPU is full.
  measured.bound = result.fullTiming ? result.fullTiming : result.timing;
  measured.timing = measured.fullTiming = std::nullopt;
  if (!measured.bound)
    return with(measured, Verdict::NotValidated,
                "it has no fix to compare with, and " + (result.stage == Stage::Changed
                                                             ? "without its cost the kernel " + result.failure
                                                             : measured.reason));
  const Verdict verdict = verdictOf(*measured.bound);
  if (verdict == Verdict::NotValidated)
    return with(measured, verdict, "the timings are too noisy; is something else using the GPU?");
  return with(measured, verdict == Verdict::Confirmed ? verdict : Verdict::NoGain, "");
}

Validation judgePoison(const TrialResult &result) {
  Validation measured = measurementsOf(result);
  measured.after.reset();
  if (result.stage == Stage::Changed || (result.stage == Stage::Done && result.comparison.match == Match::Different))
    return with(measured, Verdict::Confirmed, "the results depend on what shared memory held before the launch");
  return result.stage != Stage::Done
             ? measured
             : with(measured, Verdict::NotValidated,
                    result.comparison.match == Match::Same
                        ? "in this launch, the results are the same whatever shared memory held before"
                        : result.comparison.text + ", so the results cannot be compared");
}

Validation judgeRefusal(const TrialResult &result) {
  // Any other failure, such as a fault, shows that the kernel did start.
  const bool isRefused =
      result.stage == Stage::Original && llvm::StringRef(result.failure).starts_with("fails in cuLaunchKernel");
  return isRefused                      ? with({}, Verdict::Confirmed, "the launch " + result.failure)
         : result.stage == Stage::SetUp ? measurementsOf(result)
                                        : notValidated("this GPU's driver accepts the launch");
}

Validation judgeRepetition(const TrialResult &result, bool hasPauses) {
  Validation measured = measurementsOf(result);
  measured.after.reset();
  if (result.stage != Stage::Done)
    return measured;
  return result.comparison.match == Match::Same
             ? with(measured, Verdict::NotValidated,
                    "its runs on one input gave the same results, as those of a race may")
             : with(measured, Verdict::Confirmed,
                    hasPauses ? "with random pauses before these accesses, its runs on one input met different "
                                "values there or gave different results"
                              : "its runs on one input gave different results");
}

Validation judgeStackFrame(uint64_t bytes) {
  return with({.counts = {{"bytes of stack frame", static_cast<double>(bytes)}}},
              bytes ? Verdict::Confirmed : Verdict::NoGain,
              bytes ? "ptxas gives each thread local memory" : "ptxas keeps the array in registers");
}

Validation judgeIdleKernel(const TrialResult &result) {
  Validation measured = measurementsOf(result);
  measured.after.reset();
  if (result.stage != Stage::Done)
    return measured;
  if (result.comparison.changesMemory)
    return with(measured, Verdict::NotValidated, "it changes memory on the GPU, so the finding is wrong");
  return with(
      measured, Verdict::Confirmed,
      verdictOf(*result.timing) == Verdict::Confirmed
          ? "it changes no memory; it takes longer than an empty kernel only for what nvcc must keep, such as barriers"
          : "it changes no memory, and costs what an empty kernel does");
}

Validation judgeDeadPart(const TrialResult &result, bool hasSameCode) {
  Validation measured = measurementsOf(result);
  if (hasSameCode)
    return with(measured, Verdict::Confirmed, "the machine code is the same without that work");
  if (result.stage != Stage::Done)
    return measured;
  if (result.comparison.match != Match::Same || !result.comparison.changesMemory)
    return with(measured, Verdict::NotValidated, "the machine code differs without that work, and " + measured.outputs);
  return with(measured, Verdict::Confirmed, "the results are the same without that work");
}

Validation judgeRequest(const RequestCost &cost, Traffic traffic) {
  const bool isWasteful = cost.measured >= kLeastWaste * cost.ideal;
  return with({}, isWasteful ? Verdict::Confirmed : Verdict::NoGain,
              formatv("Nsight Compute counts {0:f1} {1} a request, where {2:f1} would do", cost.measured,
                      traffic == Traffic::SharedWavefronts ? "wavefronts" : "sectors", cost.ideal));
}

Validation judgeFault(const std::string &tool, const Sighting &before, const std::optional<Sighting> &after) {
  Validation counted{.counts = {{tool + " reports", static_cast<double>(before.reports)}}};
  if (after)
    counted.counts[0].after = after->reports;
  if (!before.namesLine)
    return with(counted, Verdict::NotValidated,
                tool + (before.reports ? " reports only other lines, and may have stopped there"
                                       : " reports nothing in this launch"));
  if (after && (after->namesLine || after->reports >= before.reports))
    return with(counted, Verdict::NotValidated, tool + " reports this line, but the fix does not end that");
  return with(counted, Verdict::Confirmed,
              tool + " reports this line" + (before.condition.empty() ? "" : " " + before.condition) +
                  (after ? ", and not once it is fixed" : ""));
}

} // namespace cudalint
