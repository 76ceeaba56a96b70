#include "driver/validate/ObservedProgram.h"

#include "observer/Sampling.h"
#include "validation/Judge.h"
#include "validation/Records.h"
#include "validation/run/Identify.h"
#include "validation/run/PyTorch.h"
#include "validation/run/Savings.h"

#include <deque>

namespace cudalint {

using namespace llvm;

Error ObservedProgram::open() {
  observation_.mostBytes = uint64_t{options_.captureMegabytes} << 20;
  observation_.waitSeconds = options_.launchSeconds;
  if (Error error = observation_.findLibraries(environment_))
    return error;
  return folder_.create();
}

Error ObservedProgram::run(const Report &report) {
  for (const KernelEntry &kernel : report.kernels)
    observation_.kernelNames.insert(kernel.name);
  for (const Finding &finding : report.findings)
    observation_.flaggedSymbols.insert(finding.seenIn.symbol);
  if (Error error = observation_.run(options_.command, folder_.path()).moveInto(status_))
    return error;
  recording_ = Recording::read(folder_.path());
  if (CompileFlags flags = extensionFlagsOf(recording_.mappedFiles); !flags.macros.empty())
    builder_.extensionFlags = std::move(flags);
  builder_.kernelNames = observation_.kernelNames;

  identify(report);
  build(report);
  std::map<std::string, Cubin> programCubins;
  for (const std::string &path : recording_.cubins)
    if (std::optional<Cubin> cubin = expectedToOptional(Cubin::read(path)))
      programCubins[path] = std::move(*cubin);
  for (Candidate &candidate : candidates_)
    candidate.check = checkSource(candidate, programCubins);
  keepLikeliest();
  return Error::success();
}

void ObservedProgram::identify(const Report &report) {
  const std::vector<std::string> symbols = recording_.symbols();
  std::set<std::string> files;
  for (const KernelEntry &kernel : report.kernels)
    if (any_of(symbols, [&](const std::string &symbol) { return observer::mayName(symbol, kernel.name); }))
      files.insert(kernel.place.file);
  std::vector<const UnitJob *> units;
  for (const UnitJob &job : report.units)
    if (any_of(files, [&](const std::string &file) { return job.reaches.contains(file); }) ||
        any_of(report.findings, [&](const Finding &each) { return each.seenIn.unit == job.input.file; }))
      units.push_back(&job);

  std::vector<UnitSignatures> found(symbols.empty() ? 0 : units.size());
  runInWorkers(
      found.size(), workers_,
      [&](size_t index, WorkerChannel &) {
        return serialize(identifyKernels(units[index]->input, environment_, recording_));
      },
      [&](size_t index, Expected<std::string> message) {
        if (Error error = message ? deserialize<UnitSignatures>(*message).moveInto(found[index]) : message.takeError())
          found[index].problem = toString(std::move(error));
      });
  for (auto [job, unit] : zip(units, found)) {
    if (!unit.problem.empty())
      failedUnits_[job->input.file] = unit.problem;
    const auto original = std::make_shared<BuildRequest>(builder_.originalOf(*job, unit.userFiles, report.findings));
    for (Signature &signature : unit.kernels)
      candidates_.push_back({std::move(signature), original});
  }
}

/// The fixes are needed only later, but each may take as long as the original, and other cores are free now.
void ObservedProgram::build(const Report &report) {
  std::vector<const BuildRequest *> requests;
  std::deque<BuildRequest> fixed;
  for (const Candidate &candidate : candidates_) {
    requests.push_back(candidate.original.get());
    for (const Finding &finding : report.findings)
      if (finding.fix && candidate.isKernelOf(finding) && finding.seenIn.unit == candidate.original->unit)
        requests.push_back(&fixed.emplace_back(candidate.original->withEdits(finding.fix->edits)));
  }
  builder_.build(requests);
}

SourceCheck ObservedProgram::checkSource(const Candidate &candidate,
                                         const std::map<std::string, Cubin> &programCubins) {
  const Signature &signature = candidate.signature;
  const LaunchGroups groups = recording_.groupsOf({signature.launched});
  Version theirs{.symbol = signature.launched};
  const Version ours{cubinIn(lab_.folderOf(*candidate.original)), signature.symbol};
  std::vector<const Cubin *> programs;
  for (const auto &[path, cubin] : programCubins)
    if (cubin.hasKernel(signature.launched)) {
      programs.push_back(&cubin);
      theirs.cubin = path;
    }
  const std::optional<Cubin> own = expectedToOptional(Cubin::read(ours.cubin));
  SourceCheck check = compareBuilds(signature, groups, own ? &*own : nullptr, programs);
  const LaunchGroups replays = chooseReplays(groups);
  if (check.likeness != Likeness::SameLayout || !own || own->codeOf(ours.symbol).empty() || programs.empty() ||
      replays.empty() || signature.usesTextures)
    return check;
  Trial trial{
      .before = theirs, .after = ours, .plan = signature.planOf(*replays[0]), .launchSeconds = options_.launchSeconds};
  trial.plan.tolerance = kToleranceBetweenBuilds;
  return compareBehaviour(lab_.run(trial).result);
}

/// The separate programs of a tree often give their kernels one name.
void ObservedProgram::keepLikeliest() {
  std::vector<Candidate *> beaten;
  for (Candidate &candidate : candidates_)
    if (candidate.isAccepted() && any_of(candidates_, [&](const Candidate &other) {
          return other.signature.launched == candidate.signature.launched &&
                 other.signature.place != candidate.signature.place &&
                 (other.check.likeness > candidate.check.likeness || other.check.likeness == Likeness::SameLayout) &&
                 other.check.likeness >= candidate.check.likeness;
        }))
      beaten.push_back(&candidate);
  for (Candidate *candidate : beaten)
    candidate->check = otherSource("another file's kernel of this name fits it at least as well");
}

std::vector<const ObservedProgram::Candidate *>
ObservedProgram::accepted(function_ref<bool(const Candidate &)> isWanted) const {
  std::vector<const Candidate *> found;
  std::set<std::pair<SourcePlace, std::string>> seen;
  for (const Candidate &each : candidates_)
    if (each.isAccepted() && isWanted(each) && seen.insert({each.signature.place, each.signature.launched}).second)
      found.push_back(&each);
  return found;
}

LaunchGroups ObservedProgram::groupsOf(ArrayRef<const Candidate *> candidates) const {
  std::set<std::string> symbols;
  for (const Candidate *candidate : candidates)
    symbols.insert(candidate->signature.launched);
  return recording_.groupsOf(symbols);
}

std::vector<ObservedLaunch> ObservedProgram::launches() const {
  std::vector<ObservedLaunch> all;
  for (const Candidate *candidate : accepted([](const Candidate &) { return true; }))
    append_range(all, candidate->signature.launchesOf(groupsOf(candidate)));
  return all;
}

ProgramRun ObservedProgram::summary() const {
  std::map<std::pair<SourcePlace, std::string>, std::vector<const Candidate *>> kernels;
  for (const Candidate *candidate : accepted([](const Candidate &) { return true; }))
    kernels[{candidate->signature.place, candidate->signature.kernel}].push_back(candidate);
  ProgramRun run{status_, recording_.problem, recording_.calls, recording_.microseconds};
  for (const auto &[kernel, candidates] : kernels)
    run.kernels.push_back(
        {kernel.second, kernel.first, callsOf(groupsOf(candidates)), microsecondsOf(groupsOf(candidates))});
  stable_sort(run.kernels, [](const KernelTime &a, const KernelTime &b) { return a.microseconds > b.microseconds; });
  return run;
}

std::optional<Usage> ObservedProgram::usageFor(const Finding &finding) const {
  const LaunchGroups groups = groupsOf(accepted([&](const Candidate &each) { return each.isKernelOf(finding); }));
  return groups.empty() ? std::nullopt : std::optional(usageOf(groups, recording_));
}

std::string ObservedProgram::whyNeverRan() const {
  if (!recording_.problem.empty())
    return "the program could not be observed: " + recording_.problem;
  const std::string reason = recording_.usedCuda ? "the program never ran this kernel"
                                                 : "the program never ran this kernel, or any other CUDA call";
  return status_ ? reason + ", and ended with status " + std::to_string(status_) : reason;
}

std::variant<std::string, Validation> ObservedProgram::unitFor(const Finding &finding) const {
  const auto isOwn = [&](const Candidate &each) { return each.isKernelOf(finding); };
  if (const std::vector<const Candidate *> own = accepted(isOwn); !own.empty()) {
    const LaunchGroups groups = groupsOf(own), replays = chooseReplays(groups);
    const auto *const heaviest = *find_if(own, [&](const Candidate *each) {
      return each->signature.launched == (replays.empty() ? groups : replays)[0]->shape.symbol;
    });
    if (!replays.empty() && !heaviest->signature.usesTextures)
      return heaviest->original->unit;
    return notValidated(replays.empty() ? whyNoSnapshot(groups)
                                        : "it uses textures or surfaces, which cannot be captured");
  }
  if (const auto refused = find_if(candidates_, isOwn); refused != candidates_.end())
    return notValidated(refused->check.refusal);
  if (const auto failed = failedUnits_.find(finding.seenIn.unit); failed != failedUnits_.end())
    return notValidated("its launches could not be matched: " + failed->second);
  const std::string name = observer::scopedNameOf(finding.seenIn.symbol);
  for (const std::string &symbol : recording_.symbols())
    if (observer::scopedNameOf(symbol) == name &&
        none_of(candidates_, [&](const Candidate &each) { return each.signature.launched == symbol; }))
      return notValidated(
          otherSource("it ran " + sourceNameOf(symbol) + ", which none of these files instantiates").refusal);
  return notValidated(whyNeverRan());
}

Validation ObservedProgram::replay(const Finding &finding, const std::string &unit, Experiment &experiment) const {
  const std::vector<const Candidate *> affected = accepted([&](const Candidate &each) {
    return each.original->unit == unit && (each.isKernelOf(finding) || experiment.fixChanges(each.signature.symbol));
  });
  if (affected.empty())
    return notValidated(whyNeverRan());
  const LaunchGroups groups = groupsOf(affected);
  std::vector<Replay> replays;
  for (const LaunchGroup *group : chooseReplays(groups)) {
    const Signature &signature = (*find_if(affected, [&](const Candidate *each) {
                                   return each->signature.launched == group->shape.symbol;
                                 }))->signature;
    if (!signature.usesTextures)
      replays.push_back({group, experiment.replay(signature.symbol, signature.planOf(*group), replays.empty())});
    // Evidence from a tool needs only one launch, where a saving needs them all.
    if (!replays.empty() && replays.back().validation.verdict == Verdict::Confirmed &&
        !replays.back().validation.timing)
      break;
  }
  return replays.empty() ? notValidated(whyNoSnapshot(groups))
                         : combineReplays(replays, groups, recording_, finding.fix.has_value());
}

} // namespace cudalint
