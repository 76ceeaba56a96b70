#include "validation/Experiment.h"

#include "validation/planning/DeadCode.h"
#include "validation/tools/Cubin.h"
#include "validation/tools/Programs.h"
#include "validation/tools/PtxEdit.h"
#include "validation/tools/Sanitizer.h"

#include <llvm/Support/FileSystem.h>

namespace cudalint {
namespace {

using namespace llvm;

/// In microseconds. Counting requests slows a full GPU down several thousand times, and a few blocks over a hundred.
constexpr double kLongestProfiled = 2000, kLongestProfiledOnFewBlocks = 50'000;

std::optional<Traffic> trafficOf(const Finding &finding) {
  const Evidence evidence = infoOf(finding.check).evidence;
  if (evidence == Evidence::Wavefronts)
    return Traffic::SharedWavefronts;
  return evidence == Evidence::Sectors ? std::optional(Traffic::GlobalSectors) : std::nullopt;
}

bool isUnusedWork(const Finding &finding) { return infoOf(finding.check).evidence == Evidence::DeadCode; }

std::string fileOf(bool isFixed) { return isFixed ? "the fixed file" : "the file"; }

bool hasOriginalFaulted(const TrialResult &result) { return result.stage == Stage::Original && !result.hasHung; }

} // namespace

std::string whyNotToValidate(const Finding &finding, const Instruments &instruments) {
  if (sanitizerToolFor(finding.check))
    return instruments.sanitizer.empty() && !instruments.compilesOnly
               ? "it takes compute-sanitizer, which was not found"
               : "";
  return finding.fix || isUnusedWork(finding) || hasCostToRemove(finding) ||
                 is_contained({Evidence::Poison, Evidence::Refusal, Evidence::Repetition, Evidence::StackFrame},
                              infoOf(finding.check).evidence)
             ? ""
             : "it has no fix to compare with";
}

Experiment::Experiment(const Finding &finding, Preparation preparation, BuildRequest original,
                       const Instruments &instruments, Lab &lab)
    : finding_(finding), symbol_(finding.seenIn.symbol), preparation_(std::move(preparation)),
      instruments_(instruments), lab_(lab) {
  if (!preparation_.problem.empty())
    return;
  original.referencedKernel = preparation_.needsReference ? finding.seenIn.symbol : "";
  original.needsCallees = preparation_.callsPointer;
  original.lines.emplace(finding.place, finding.place);
  builds_[Role::Original] = std::move(original);
  if (finding.fix)
    addVariant(Role::Fixed, finding.fix->edits);
  if (!instruments.compilesOnly)
    addVariant(Role::WithoutCost, preparation_.onePass);
  addVariant(Role::Keeping, preparation_.deadCode.keeping);
  addVariant(Role::WithoutStatements, preparation_.deadCode.withoutStatements);
  addVariant(Role::WithoutLoops, preparation_.deadCode.withoutLoops);
  if (preparation_.removal && !instruments.compilesOnly)
    (builds_[Role::WithoutCost] = builds_.at(Role::Original)).change = preparation_.removal;
}

void Experiment::addVariant(Role role, const std::vector<Edit> &edits) {
  if (edits.empty() && role != Role::Fixed)
    return;
  builds_[role] = builds_.at(Role::Original).withEdits(edits);
  builds_[role].prelude = role == Role::Keeping ? kKeepPrelude : "";
  builds_[role].referencedKernel = symbolIn(role, builds_[role].referencedKernel);
}

bool Experiment::buildChanged(const std::optional<PtxChange> &change, bool isUnoptimised) {
  BuildRequest &request = builds_[Role::Changed] = builds_.at(Role::Original);
  request.isUnoptimised = isUnoptimised;
  const auto build = [&] {
    return sys::fs::exists(cubinIn(lab_.folderOf(request))) ||
           !errorToBool(instruments_.nvcc.build(request, lab_.folder()));
  };
  const bool hasUnchanged = build();
  request.change = change;
  return hasUnchanged && build();
}

std::vector<const BuildRequest *> Experiment::builds() const {
  std::vector<const BuildRequest *> requests;
  for (const BuildRequest &request : make_second_range(builds_))
    requests.push_back(&request);
  return requests;
}

std::string Experiment::symbolIn(Role role, const std::string &symbol) const {
  const bool isRenamed = role == Role::Fixed && symbol == finding_.seenIn.symbol && !finding_.fix->newSymbol.empty();
  return isRenamed ? finding_.fix->newSymbol : symbol;
}

std::optional<Version> Experiment::versionOf(Role role) const {
  if (!builds_.contains(role))
    return std::nullopt;
  return Version{cubinIn(lab_.folderOf(builds_.at(role))), symbolIn(role, symbol_),
                 role == Role::Fixed         ? finding_.fix->extraDynamicBytes
                 : role == Role::WithoutCost ? kSpareSharedBytes
                                             : 0};
}

std::string Experiment::codeOf(Role role, const std::string &symbol) const {
  const std::optional<Version> version = versionOf(role);
  const std::optional<Cubin> cubin = version ? expectedToOptional(Cubin::read(version->cubin)) : std::nullopt;
  return cubin ? cubin->codeOf(symbolIn(role, symbol)) : "";
}

bool Experiment::fixChanges(const std::string &symbol) const {
  return finding_.fix && codeOf(Role::Original, symbol) != codeOf(Role::Fixed, symbol);
}

std::optional<Validation> Experiment::whyNotBuilt(const std::map<std::string, std::string> &failures) {
  if (!preparation_.problem.empty())
    return Validation{.reason = preparation_.problem, .spec = preparation_.spec};
  for (const Role role : {Role::Original, Role::Fixed})
    if (const auto failure = builds_.contains(role) ? failures.find(builds_[role].key()) : failures.end();
        failure != failures.end())
      return notValidated("nvcc cannot compile " + fileOf(role == Role::Fixed) + ": " + failure->second);
  std::erase_if(builds_, [&](const auto &build) { return failures.contains(build.second.key()); });
  return std::nullopt;
}

Validation Experiment::replay(const std::string &symbol, LaunchPlan plan, bool isThorough) {
  symbol_ = symbol;
  usesCounters_ = isThorough;
  plan.tolerance = preparation_.plan.tolerance;
  preparation_.plan = std::move(plan);
  preparation_.lineWavefronts.reset();
  Validation validation = conclude();
  // Memory that a program uses again may hold the result already, and then only other contents show what is written.
  const auto isOutput = [](const BufferPlan &buffer) { return !buffer.isRead && buffer.address; };
  if (validation.reason != kWroteNothing || none_of(preparation_.plan.buffers, isOutput))
    return validation;
  for (BufferPlan &buffer : make_filter_range(preparation_.plan.buffers, isOutput))
    buffer.file.clear();
  preparation_.plan.origin += ", with random data in the outputs";
  return conclude();
}

Validation Experiment::conclude() {
  for (const Role role : {Role::Original, Role::Fixed})
    if (builds_.contains(role) && codeOf(role, symbol_).empty())
      return notValidated("nvcc leaves the kernel out of " + fileOf(role == Role::Fixed));
  // The compiler's word needs no GPU.
  const bool isOfCompiler = infoOf(finding_.check).evidence == Evidence::StackFrame;
  Validation validation = instruments_.compilesOnly && !isOfCompiler
                              ? notValidated((finding_.fix ? "both versions compile" : "it compiles") +
                                             std::string("; planned: ") + preparation_.plan.text())
                              : measure();
  validation.inputs = preparation_.plan.origin;
  if (instruments_.compilesOnly)
    validation.isBuilt = true;
  return validation;
}

Validation Experiment::measure() {
  if (const char *tool = sanitizerToolFor(finding_.check))
    return confirmFault(tool);
  if (isUnusedWork(finding_))
    return confirmUnusedWork();
  const Version original = *versionOf(Role::Original);
  switch (infoOf(finding_.check).evidence) {
  case Evidence::Poison: return confirmUnwrittenRead();
  case Evidence::Refusal: return judgeRefusal(runWithFallback({.before = original, .launchesOnce = true}).result);
  case Evidence::Repetition: return confirmGlobalRace();
  case Evidence::StackFrame:
    return judgeStackFrame(expectedToOptional(Cubin::read(original.cubin)).value_or(Cubin()).stackBytesOf(symbol_));
  default: break;
  }
  Validation validation = finding_.fix ? compareWithFix() : boundGain();
  const std::optional<Timing> &timing = finding_.fix ? validation.timing : validation.bound;
  const auto isTooLong = [&] {
    return timing && timing->beforeMicroseconds > kLongestProfiled &&
           (preparation_.smallPlans.empty() ||
            watchOnce(Role::Original, {}).result.onceMicroseconds > kLongestProfiledOnFewBlocks);
  };
  if (trafficOf(finding_) && !instruments_.profiler.empty() && (!finding_.fix || (timing && usesCounters_)) &&
      !isTooLong())
    countRequests(validation);
  return validation;
}

/// Inferred sizes and random indices can make the original fault. A plan that works is kept for the later runs.
const TrialRun &Experiment::runWithFallback(Trial trial, const Watch &watch) {
  trial.plan = preparation_.plan;
  trial.launchSeconds = instruments_.launchSeconds;
  const TrialRun &first = lab_.run(trial, watch);
  if (!hasOriginalFaulted(first.result) || !preparation_.cautiousPlan)
    return first;
  trial.plan = *std::exchange(preparation_.cautiousPlan, std::nullopt);
  trial.plan.tolerance = preparation_.plan.tolerance;
  trial.fullPlan.reset();
  const TrialRun &second = lab_.run(trial, watch);
  if (second.result.stage <= Stage::Original)
    return first;
  preparation_.plan = trial.plan;
  return second;
}

const TrialRun &Experiment::watchOnce(Role role, const Watch &watch, std::optional<Version> next) {
  const Trial trial{.before = *versionOf(role), .after = std::move(next), .launchesOnce = true};
  if (preparation_.smallPlans.empty())
    return runWithFallback(trial, watch);
  Trial small = trial;
  small.plan = preparation_.smallPlans[0];
  small.launchSeconds = instruments_.launchSeconds;
  const TrialRun &run = lab_.run(small, watch);
  if (!hasOriginalFaulted(run.result) || sanitizerToolFor(finding_.check))
    return run;
  preparation_.smallPlans.clear();
  preparation_.lineWavefronts.reset();
  return runWithFallback(trial, watch);
}

Validation Experiment::compareWithFix() {
  Trial trial{.before = *versionOf(Role::Original), .after = versionOf(Role::Fixed), .fullPlan = preparation_.fullPlan};
  if (trial.fullPlan)
    trial.fullPlan->tolerance = preparation_.plan.tolerance;
  const TrialResult &result = runWithFallback(trial).result;
  preparation_.cautiousPlan.reset();
  Validation validation = judgeFix(result);
  if (result.stage <= Stage::Original || (result.stage == Stage::Done && !result.comparison.changesMemory))
    validation.spec = preparation_.spec;
  if (instruments_.sanitizesFixes && validation.timing)
    sanitizeFix(validation);
  return validation;
}

Validation Experiment::boundGain() {
  if (!builds_.contains(Role::WithoutCost) || codeOf(Role::WithoutCost, symbol_) == codeOf(Role::Original, symbol_))
    return notValidated("it has no fix to compare with, and no version without its cost could be built");
  Validation validation = judgeBound(runWithFallback({.before = *versionOf(Role::Original),
                                                      .after = versionOf(Role::WithoutCost),
                                                      .fullPlan = preparation_.fullPlan,
                                                      .compares = false})
                                         .result);
  preparation_.cautiousPlan.reset();
  return validation;
}

Validation Experiment::confirmUnusedWork() {
  Trial trial{.before = *versionOf(Role::Original), .kept = versionOf(Role::Keeping)};
  if (finding_.buffer.empty()) {
    trial.after = Version{trial.before.cubin, kEmptyKernel};
    return judgeIdleKernel(runWithFallback(trial).result);
  }
  const std::string code = codeOf(Role::Original, symbol_);
  const Role without = codeOf(Role::WithoutLoops, symbol_) == code ? Role::WithoutLoops : Role::WithoutStatements;
  if (!(trial.after = versionOf(without)))
    return notValidated("no version without that work could be built");
  return judgeDeadPart(runWithFallback(trial).result, codeOf(without, symbol_) == code);
}

void Experiment::countRequests(Validation &validation) {
  const Traffic traffic = *trafficOf(finding_);
  // The profiler takes longer to start than to count, so one run serves both versions.
  const TrialRun &run = watchOnce(Role::Original, {instruments_.profiler, profilerOptions()}, versionOf(Role::Fixed));
  const auto costIn = [&](Role role) { return worstRequestAt(run.log, builds_.at(role).key(), lineIn(role), traffic); };
  const std::optional<RequestCost> before = costIn(Role::Original);
  if (!before) {
    if (finding_.fix || validation.bound)
      return;
    const bool isRefused = StringRef(run.log).contains("==ERROR==") && !hasOriginalFaulted(run.result);
    validation.reason = "it has no fix to compare with, and " +
                        (isRefused ? "Nsight Compute says: " + firstLineWith(run.log, "==ERROR==")
                         : run.result.stage != Stage::Done ? "the kernel " + run.result.failure
                                                           : "Nsight Compute shows no such request on this line");
    validation.spec = hasOriginalFaulted(run.result) ? preparation_.spec : "";
    return;
  }
  Count count{traffic == Traffic::SharedWavefronts ? "wavefronts a request" : "sectors a request", before->measured};
  if (finding_.conflict)
    count.predicted = finding_.conflict->cost.wavefronts;
  if (!finding_.fix) {
    // The count says whether the finding is true, and the bound what it is worth.
    const Validation counted = judgeRequest(*before, traffic);
    validation.verdict =
        validation.bound && counted.verdict == Verdict::Confirmed && validation.verdict != Verdict::NotValidated
            ? validation.verdict
            : counted.verdict;
    validation.reason = counted.reason;
    validation.before = run.result.before;
  } else if (const auto after = costIn(Role::Fixed)) {
    count.after = after->measured;
  }
  validation.counts.push_back(count);
  if (traffic == Traffic::SharedWavefronts)
    validation.counts.push_back({"wavefronts of the line", before->lineTotal, {}, preparation_.lineWavefronts});
}

} // namespace cudalint
