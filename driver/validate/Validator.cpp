#include "driver/validate/Validator.h"

#include "driver/formats/Formats.h"
#include "driver/formats/Verdicts.h"
#include "validation/Judge.h"
#include "validation/Messages.h"
#include "validation/planning/PrepareUnit.h"
#include "validation/tools/Programs.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

#include <chrono>

namespace cudalint {
namespace {

using namespace llvm;

/// nvcc optimises every kernel of a file, which takes longer than linting it.
constexpr unsigned kBuildTimeFactor = 5;

} // namespace

Expected<std::unique_ptr<Validator>> Validator::create(const Options &options, const Environment &environment,
                                                       Sources &sources) {
  auto validator = std::make_unique<Validator>(options, environment, sources);
  if (const std::string &file = options.validation.specFile; !file.empty())
    if (Error error = Spec::read(file).moveInto(validator->spec_))
      return error;
  if (Error error = validator->makeFolder())
    return error;
  if (Error error = validator->findTools())
    return error;
  return validator;
}

Validator::~Validator() {
  if (!folder_.empty() && options_.validation.keepFolder.empty())
    std::ignore = sys::fs::remove_directories(folder_);
}

Error Validator::findTools() {
  const ValidateOptions &options = options_.validation;
  nvcc_ = {.program = findTool("nvcc", environment_.toolkit), .seconds = options_.workers.seconds * kBuildTimeFactor};
  if (nvcc_.program.empty())
    return createStringError("validate needs nvcc; put it on the PATH, or pass its toolkit with --cuda-path");
  instruments_ = {options.usesCounters ? findTool("ncu", environment_.toolkit) : "",
                  findTool("compute-sanitizer", environment_.toolkit), options.sanitizesFixes, options.launchSeconds};
  if (options.compilesOnly)
    return Error::success();
  // The driver stays out of this process: it reserves more address space than the linting workers are allowed.
  const TrialResult &answer = lab_->run({}).result;
  if (answer.stage != Stage::Done)
    return createStringError(answer.failure + "; --compile-only works without a GPU");
  gpuName_ = answer.gpuName;
  nvcc_.architecture = answer.architecture;
  if (options.sanitizesFixes && instruments_.sanitizer.empty())
    return createStringError("--sanitize needs compute-sanitizer, which was not found");
  return Error::success();
}

Error Validator::makeFolder() {
  const ValidateOptions &options = options_.validation;
  SmallString<256> parent(options.keepFolder), folder;
  if (parent.empty())
    sys::path::system_temp_directory(/*erasedOnReboot=*/true, parent);
  std::error_code error = sys::fs::create_directories(parent);
  error = error ? error : sys::fs::createUniqueDirectory(realPathOf(parent) + "/cudalint", folder);
  // It holds copies of the user's sources.
  error = error ? error : sys::fs::setPermissions(folder, sys::fs::owner_all);
  if (error)
    return createStringError("cannot make a folder in '" + parent + "': " + error.message());
  folder_ = folder.str();
  lab_.emplace(options.program.empty() ? sys::fs::getMainExecutable("cudalint", nullptr) : options.program, folder_);
  return Error::success();
}

std::map<Finding *, Experiment> Validator::prepare(Report &report) {
  std::vector<std::pair<const UnitJob *, std::vector<Finding *>>> units;
  for (Finding &finding : report.findings) {
    finding.validation = notValidated(whyNotToValidate(finding, instruments_));
    const auto job =
        find_if(report.units, [&](const UnitJob &each) { return each.input.file == finding.occasion.unit; });
    if (!finding.validation->reason.empty() || job == report.units.end())
      continue;
    const auto unit = find_if(units, [&](const auto &each) { return each.first == &*job; });
    (unit == units.end() ? units.emplace_back(&*job, 0) : *unit).second.push_back(&finding);
  }

  std::map<Finding *, Experiment> experiments;
  const auto work = [&](size_t index) {
    return toMessage(prepareUnit(units[index].first->input, environment_, units[index].second, spec_));
  };
  runInWorkers(units.size(), options_.workers, work, [&](size_t index, Expected<std::string> message) {
    const auto &[job, findings] = units[index];
    UnitPreparation prepared;
    if (Error error = message ? fromMessage<UnitPreparation>(*message).moveInto(prepared) : message.takeError())
      prepared.findings.assign(findings.size(),
                               {.problem = "no launch could be planned: " + toString(std::move(error))});
    BuildRequest original{.unit = job->input.file, .flags = job->input.flags};
    prepared.userFiles.insert(prepared.userFiles.end(), job->reaches.begin(), job->reaches.end());
    for (const std::string &path : prepared.userFiles)
      if (const SourceFile &file = sources_.file(path); file.problem.empty())
        original.files[path] = file.text;
    for (auto [finding, preparation] : zip(findings, prepared.findings))
      experiments.try_emplace(finding, *finding, std::move(preparation), original, instruments_, *lab_);
  });
  return experiments;
}

void Validator::build(ArrayRef<const BuildRequest *> requests) {
  std::vector<const BuildRequest *> missing;
  copy_if(requests, std::back_inserter(missing),
          [&](const BuildRequest *each) { return built_.insert(each->key()).second; });
  if (!missing.empty())
    errs() << formatv("building {0} version{1} with nvcc\n", missing.size(), missing.size() == 1 ? "" : "s");
  runInWorkers(
      missing.size(), {options_.workers.jobs, 0, 0},
      [&](size_t index) { return toString(nvcc_.build(*missing[index], lab_->folderOf(*missing[index]))); },
      [&](size_t index, Expected<std::string> answer) {
        if (const std::string failure = answer ? *answer : toString(answer.takeError()); !failure.empty())
          buildFailures_[missing[index]->key()] = failure;
      });
}

Error Validator::validate(Report &report) {
  for (const KernelSpec &stated : spec_.kernels)
    if (!is_contained(map_range(report.kernels, [](const KernelEntry &kernel) { return kernel.name; }),
                      StringRef(stated.name).split('<').first))
      errs() << "cudalint: the spec names '" << printable(stated.name) << "', which is not among these kernels\n";
  std::map<Finding *, Experiment> experiments = prepare(report);
  std::vector<const BuildRequest *> requests;
  for (const Experiment &experiment : make_second_range(experiments))
    append_range(requests, experiment.builds());
  build(requests);

  // One at a time, so that no timing shares the GPU.
  size_t done = 0;
  for (auto &[finding, experiment] : experiments) {
    const auto start = std::chrono::steady_clock::now();
    finding->validation = experiment.conclude(buildFailures_, options_.validation.compilesOnly);
    finding->validation->gpu = gpuName_;
    errs() << printable(formatv("[{0}/{1}] {2}:{3} {4}: {5} ({6:f1} s)", ++done, experiments.size(),
                                displayPath(finding->place.file), finding->place.line, finding->check,
                                verdictLine(*finding->validation),
                                std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count())
                            .str())
           << "\n";
  }
  return Error::success();
}

bool hasConfirmedFix(const Finding &finding) {
  return finding.fix && finding.validation && finding.validation->verdict == Verdict::Confirmed;
}

Error runTrialFile(const std::string &path) { return serveTrial(path); }

} // namespace cudalint
