// The experiments that show a fault on the GPU.
#include "validation/Experiment.h"
#include "validation/tools/PtxEdit.h"
#include "validation/tools/Sanitizer.h"

#include <llvm/ADT/SetOperations.h>

namespace cudalint {

using namespace llvm;

/// Of faults that hide the finding's, in one kernel.
constexpr unsigned kMostHidingFaults = 4;

Validation Experiment::confirmUnwrittenRead() {
  // A large number, whether it is read as an integer or as a float.
  constexpr uint32_t kPoison = 0x7F7F7F7F;
  Trial trial{.before = *versionOf(Role::Original), .after = versionOf(Role::Original), .times = false};
  trial.before.poison = 0;
  trial.after->poison = kPoison;
  return judgePoison(runWithFallback(trial).result);
}

Validation Experiment::confirmGlobalRace() {
  const auto repeat = [&](Role role) {
    const Trial trial{.before = *versionOf(role), .after = versionOf(role), .times = false};
    return judgeRepetition(runWithFallback(trial).result, role == Role::Changed);
  };
  Validation plain = repeat(Role::Original);
  if (plain.verdict == Verdict::Confirmed)
    return plain;
  // A GPU tends to run a kernel's warps in the same order each time, and a later store may hide what an access met.
  preparation_.plan.buffers.push_back({.name = "the values met",
                                       .symbol = kSumOfValuesMet,
                                       .bytes = 8,
                                       .stride = 8,
                                       .fields = {{0, Scalar::I64}},
                                       .keepsInitializer = true});
  preparation_.cautiousPlan.reset();
  for (const bool isUnoptimised : {false, true}) {
    const std::set<SourcePlace> lines{lineOnly(isUnoptimised ? finding_.frames[0] : finding_.place),
                                      lineOnly(finding_.other.place)};
    if (!buildChanged(PtxChange{PtxChange::Kind::Pauses, lines, lines}, isUnoptimised))
      continue;
    if (Validation paused = repeat(Role::Changed); paused.verdict == Verdict::Confirmed) {
      paused.reason += isUnoptimised ? ", in a build with -G" : "";
      return paused;
    }
  }
  return plain;
}

Expected<Sighting> Experiment::lookForFault(Role role, const std::string &tool) {
  const Watch watch{instruments_.sanitizer, sanitizerOptions(tool)};
  const TrialRun &run = watchOnce(role, watch);
  Expected<SanitizerReport> report = readSanitizerLog(run.log);
  if (!report)
    return report.takeError();
  if (run.result.stage != Stage::Done && (role == Role::Fixed || !report->total))
    return createStringError((role == Role::Fixed ? "with the fix, the kernel " : "the kernel ") + run.result.failure);
  Sighting sighting{report->total, report->names(lineIn(role))};
  if (role == Role::Fixed)
    return sighting;
  const auto watchChanged = [&] {
    *report = expectedToOptional(readSanitizerLog(watchOnce(Role::Changed, watch).log)).value_or(SanitizerReport());
  };
  // memcheck and synccheck stop the kernel at its first fault.
  std::set<SourcePlace> earlier;
  for (unsigned round = 0; !sighting.namesLine && tool != "racecheck" && round < kMostHidingFaults; ++round) {
    if (!set_union(earlier, report->faults) || !buildChanged(PtxChange{PtxChange::Kind::Faults, earlier, earlier}))
      break;
    watchChanged();
    if (report->names(lineIn(role)))
      return Sighting{sighting.reports, true, "once the faults before it are taken out"};
  }
  // Of threads that wait at different barriers, synccheck names those that come last.
  if (const std::set<SourcePlace> own{lineOnly(finding_.place)};
      !sighting.namesLine && tool == "synccheck" && sighting.reports &&
      buildChanged(PtxChange{PtxChange::Kind::Pauses, {}, own})) {
    watchChanged();
    if (report->names(lineIn(role)))
      return Sighting{sighting.reports, true, "once its threads are held back"};
  }
  // nvcc may have merged the access with another line's. With nothing inlined, racecheck names only the innermost line.
  if (!sighting.namesLine && tool == "racecheck" && buildChanged(std::nullopt, /*isUnoptimised=*/true)) {
    watchChanged();
    if (any_of(finding_.frames, [&](const SourcePlace &frame) { return report->names(frame); }))
      return Sighting{std::max(sighting.reports, report->total), true, "in a build with -G"};
  }
  return sighting;
}

Validation Experiment::confirmFault(const std::string &tool) {
  // The fault is what is looked for, so it is no reason to try another plan.
  preparation_.cautiousPlan.reset();
  Sighting before;
  std::optional<Sighting> after;
  Error error = lookForFault(Role::Original, tool).moveInto(before);
  if (!error && finding_.fix)
    error = lookForFault(Role::Fixed, tool).moveInto(after.emplace());
  if (error)
    return notValidated(toString(std::move(error)));
  // An index wraps on one line, and faults on another. That counts only if the fix ends the faults.
  before.namesLine |= finding_.check == CheckId::IndexOverflow && finding_.fix && before.reports;
  Validation validation = judgeFault(tool, before, after);
  validation.reason +=
      " (" + (preparation_.smallPlans.empty() ? preparation_.plan : preparation_.smallPlans[0]).text() + ")";
  return validation;
}

void Experiment::sanitizeFix(Validation &validation) {
  for (const char *tool : {"memcheck", "racecheck"}) {
    Count count{.name = tool + std::string(" reports")};
    for (const Role role : {Role::Original, Role::Fixed}) {
      const TrialRun &run = watchOnce(role, {instruments_.sanitizer, sanitizerOptions(tool)});
      Expected<SanitizerReport> report = readSanitizerLog(run.log);
      if (!report || run.result.hasHung) {
        validation.verdict = Verdict::NotValidated;
        validation.reason =
            report ? "under " + std::string(tool) + ", the kernel " + run.result.failure : toString(report.takeError());
        return;
      }
      (role == Role::Original ? count.before : count.after.emplace()) = report->total;
    }
    validation.counts.push_back(count);
    if (count.after > count.before) {
      validation.verdict = Verdict::FixDiffers;
      validation.reason = std::string(tool) + " reports more with the fix";
    }
  }
}

} // namespace cudalint
