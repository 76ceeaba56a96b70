#include "driver/validate/Validator.h"

#include "driver/report/formats/Formats.h"
#include "driver/report/formats/Verdicts.h"
#include "driver/validate/Interruption.h"
#include "validation/Judge.h"
#include "validation/Records.h"
#include "validation/planning/PrepareUnit.h"
#include "validation/tools/Programs.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>

#include <chrono>

namespace cudalint {
namespace {

using namespace llvm;

/// nvcc optimises every kernel of a file, which takes longer than linting it.
constexpr unsigned kBuildTimeFactor = 5;
/// By which another fix must beat the first, which is the plainer.
constexpr double kLeastLead = 1.01;

} // namespace

Expected<std::unique_ptr<Validator>> Validator::create(const ValidateOptions &options, const WorkerLimits &workers,
                                                       const Environment &environment, Sources &sources) {
  auto validator = std::make_unique<Validator>(options, workers, environment, sources);
  if (const std::string &file = options.specFile; !file.empty())
    if (Error error = Spec::read(file).moveInto(validator->spec_))
      return error;
  if (Error error = validator->folder_.create(options.keepFolder))
    return error;
  if (Error error = validator->findTools())
    return error;
  if (!options.command.empty())
    if (Error error =
            validator->program_.emplace(options, workers, environment, *validator->builder_, *validator->lab_).open())
      return error;
  return validator;
}

Error Validator::findTools() {
  lab_.emplace(options_.program.empty() ? sys::fs::getMainExecutable("cudalint", nullptr) : options_.program,
               folder_.path());
  Nvcc nvcc{.program = findTool("nvcc", environment_.toolkit), .seconds = workers_.seconds * kBuildTimeFactor};
  if (nvcc.program.empty())
    return createStringError("validate needs nvcc; put it on the PATH, or pass its toolkit with --cuda-path");
  instruments_ = {{},
                  options_.usesCounters ? findTool("ncu", environment_.toolkit) : "",
                  findTool("compute-sanitizer", environment_.toolkit),
                  options_.sanitizesFixes,
                  options_.launchSeconds,
                  options_.compilesOnly};
  if (!options_.compilesOnly) {
    // The driver stays out of this process: it reserves more address space than the linting workers are allowed.
    const TrialResult &answer = lab_->run({}).result;
    if (answer.stage != Stage::Done)
      return createStringError(answer.failure +
                               (options_.command.empty() ? "; --compile-only works without a GPU" : ""));
    gpuName_ = answer.gpuName;
    nvcc.architecture = answer.architecture;
    if (options_.sanitizesFixes && instruments_.sanitizer.empty())
      return createStringError("--sanitize needs compute-sanitizer, which was not found");
  }
  instruments_.nvcc = nvcc;
  builder_.emplace(nvcc, workers_.jobs, sources_, *lab_);
  return Error::success();
}

std::string Validator::unitFor(Finding &finding) const {
  if (sources_.programAt(finding.seenIn.unit)) {
    finding.validation = notValidated("the kernel is in a string or a notebook; save it as a file to validate it");
    return "";
  }
  const std::variant<std::string, Validation> found = program_ ? program_->unitFor(finding) : finding.seenIn.unit;
  const auto *refusal = std::get_if<Validation>(&found);
  finding.validation = refusal ? *refusal : notValidated(whyNotToValidate(finding, instruments_));
  return finding.validation->reason.empty() ? std::get<std::string>(found) : "";
}

std::map<Finding *, Validator::Prepared> Validator::prepare(Report &report) {
  std::vector<std::pair<const UnitJob *, std::vector<Finding *>>> units;
  for (Finding &finding : report.findings) {
    const std::string file = unitFor(finding);
    const auto job = find_if(report.units, [&](const UnitJob &each) { return each.input.file == file; });
    if (job == report.units.end())
      continue;
    const auto unit = find_if(units, [&](const auto &each) { return each.first == &*job; });
    (unit == units.end() ? units.emplace_back(&*job, 0) : *unit).second.push_back(&finding);
  }

  std::map<Finding *, Prepared> experiments;
  const auto work = [&](size_t index, WorkerChannel &) {
    return serialize(prepareUnit(units[index].first->input, environment_, units[index].second,
                                 program_ ? nullptr : &spec_, units[index].first->hints.fromOtherFiles));
  };
  runInWorkers(units.size(), workers_, work, [&](size_t index, Expected<std::string> message) {
    const auto &[job, findings] = units[index];
    UnitPreparation prepared;
    if (Error error = message ? deserialize<UnitPreparation>(*message).moveInto(prepared) : message.takeError())
      prepared.findings.assign(findings.size(),
                               {.problem = "no launch could be planned: " + toString(std::move(error))});
    const BuildRequest original = builder_->originalOf(*job, prepared.userFiles, report.findings);
    for (auto [finding, preparation] : zip(findings, prepared.findings)) {
      Prepared &own =
          experiments
              .try_emplace(finding, Prepared{job->input.file, {*finding, preparation, original, instruments_, *lab_}})
              .first->second;
      for (const Fix &fix : finding->alternatives) {
        auto &[copy, experiment] = own.rivals.emplace_back(*finding, std::nullopt);
        copy.fix = fix;
        experiment.emplace(copy, preparation, original, instruments_, *lab_).skipCounters();
      }
    }
  });
  return experiments;
}

Validation Validator::conclude(const Finding &finding, const std::string &unit, Experiment &experiment) {
  std::optional<Validation> validation = experiment.whyNotBuilt(builder_->failures());
  if (!validation)
    validation = program_ ? program_->replay(finding, unit, experiment) : experiment.conclude();
  if (options_.compilesOnly)
    validation->isBuilt = validation->isBuilt.value_or(false);
  validation->gpu = gpuName_;
  return *validation;
}

void Validator::judge(Finding &finding, Prepared &prepared) {
  finding.validation = conclude(finding, prepared.unit, prepared.experiment);
  const auto gainOf = [](const Validation &each) {
    return each.verdict == Verdict::Confirmed && each.timing ? each.timing->speedup : 1;
  };
  std::vector<std::string> losers;
  for (auto &[rival, experiment] : prepared.rivals) {
    if (!finding.validation->timing && finding.validation->verdict != Verdict::FixDiffers)
      break;
    rival.validation = conclude(rival, prepared.unit, *experiment);
    // Speed is no reason to give up safety.
    if (gainOf(*rival.validation) > gainOf(*finding.validation) * kLeastLead &&
        (rival.fix->isSafe() || !finding.fix->isSafe() || finding.validation->verdict != Verdict::Confirmed)) {
      // The original's counts hold for any fix.
      for (Count count : finding.validation->counts)
        if (count.after.reset(); count.predicted)
          rival.validation->counts.push_back(count);
      std::swap(finding.fix, rival.fix);
      std::swap(finding.validation, rival.validation);
    }
    losers.push_back(rival.fix->description + "; " + verdictLine(*rival.validation));
  }
  finding.validation->rivals = std::move(losers);
}

Error Validator::validate(Report &report) {
  for (const KernelSpec &stated : spec_.kernels)
    if (!is_contained(map_range(report.kernels, [](const KernelEntry &kernel) { return kernel.name; }),
                      StringRef(stated.name).split('<').first))
      return createStringError(options_.specFile + ": no kernel in these paths is named '" + stated.name + "'");
  for (const Finding &finding : report.findings)
    builder_->kernelNames.insert(finding.seenIn.kernel);
  std::map<Finding *, Prepared> experiments = prepare(report);
  std::vector<const BuildRequest *> requests;
  for (const Prepared &prepared : make_second_range(experiments)) {
    append_range(requests, prepared.experiment.builds());
    for (const std::optional<Experiment> &rival : make_second_range(prepared.rivals))
      append_range(requests, rival->builds());
  }
  builder_->build(requests);

  // One at a time, so that no timing shares the GPU. The worst come first, in case the user stops the run.
  Interruption interruption;
  size_t done = 0;
  for (const Finding *next : worstFirst(report)) {
    const auto found = experiments.find(&report.findings[next - report.findings.data()]);
    if (found == experiments.end())
      continue;
    Finding &finding = *found->first;
    const auto start = std::chrono::steady_clock::now();
    if (!report.wasInterrupted)
      judge(finding, found->second);
    if ((report.wasInterrupted = interruption.hasHappened())) {
      finding.validation = notValidated("the run was interrupted");
      continue;
    }
    errs() << printable(formatv("[{0}/{1}] {2}:{3} {4}: {5} ({6:f1} s)", ++done, experiments.size(),
                                displayPath(finding.place.file), finding.place.line, nameOf(finding.check),
                                verdictLine(*finding.validation),
                                std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count())
                            .str())
           << "\n";
  }
  if (!program_)
    return Error::success();
  report.run = program_->summary();
  for (Finding &finding : report.findings)
    if (!finding.validation->usage)
      finding.validation->usage = program_->usageFor(finding);
  return Error::success();
}

} // namespace cudalint
