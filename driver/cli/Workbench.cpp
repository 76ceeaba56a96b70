#include "driver/cli/Workbench.h"

#include "driver/cli/Progress.h"
#include "driver/report/Since.h"
#include "driver/report/Suppressions.h"
#include "driver/workspace/LaunchFile.h"

#include <llvm/Support/FileSystem.h>

namespace cudalint {
namespace {

using namespace llvm;

size_t removeMarked(std::vector<Finding> &findings, const std::vector<bool> &marks) {
  std::vector<Finding> all = std::exchange(findings, {});
  for (size_t index = 0; index < all.size(); ++index)
    if (!marks[index])
      findings.push_back(std::move(all[index]));
  return all.size() - findings.size();
}

} // namespace

Workbench::Workbench(Options given)
    : options(std::move(given)), workers(environment, options.workers, options.usesCache),
      dumper_(options.dump, errs()), dumping_(environment, dumper_) {
  workers.onProgress = Progress();
}

Error Workbench::completeOptions() {
  Configuration configuration(options.lint, sources);
  if (const ConfigFile *file = configuration.fileOfRun()) {
    const auto fill = [&](const char *option, auto &value, const auto &configured) {
      if (configured && !options.stated.contains(option))
        value = *configured;
    };
    fill("fail-on", options.failOn, file->failOn);
    fill("require-checked", options.requiredChecks, file->requiredChecks);
    fill("strict", options.isStrict, file->isStrict);
    fill("report-unused-nolint", options.reportsUnusedNolint, file->reportsUnusedNolint);
    fill("baseline", options.baseline, file->baseline);
    fill("launches", options.launchFile, file->launches);
    fill("p", options.lint.database, file->database);
    fill("cuda-path", options.cudaPath, file->cudaPath);
  }
  return configuration.firstError();
}

Error Workbench::readLaunches() {
  const std::string &saved = options.validation.newLaunchFile;
  // Saving must not replace some other file.
  if (Error error = sys::fs::exists(saved) ? readLaunchFile(saved).takeError() : Error::success())
    return error;
  const std::string &file = options.launchFile;
  if (file.empty() || (!saved.empty() && realPathOf(saved) == file && !sys::fs::exists(file)))
    return Error::success();
  return readLaunchFile(file).moveInto(options.lint.observedLaunches);
}

Error Workbench::readStandardInput() {
  SmallString<0> text;
  // Reading stops just past the limit, since the input may never end.
  for (size_t bytes = 1; bytes > 0 && text.size() <= mostBytesOf(options.stdinFile);) {
    std::array<char, 65536> buffer{};
    if (Error error = sys::fs::readNativeFile(sys::fs::getStdinHandle(), buffer).moveInto(bytes))
      return createStringError("cannot read standard input: " + toString(std::move(error)));
    text.append(buffer.data(), buffer.data() + bytes);
  }
  sources.replace(options.stdinFile, text.str().str());
  const std::string &problem = sources.file(options.stdinFile).problem;
  return problem.empty() ? Error::success() : createStringError("standard input: " + problem);
}

Error Workbench::open() {
  if (Error error = options.stdinFile.empty() ? Error::success() : readStandardInput())
    return error;
  if (Error error = completeOptions())
    return error;
  if (Error error = findEnvironment(options.cudaPath).moveInto(environment))
    return error;
  if (Error error = readLaunches())
    return error;
  // A new baseline lists every finding, known or not.
  if (!options.newBaseline.empty())
    return Error::success();
  if (Error error = options.baseline.empty() ? Error::success() : Baseline::load(options.baseline).moveInto(baseline_))
    return error;
  if (options.since.empty())
    return Error::success();
  return Revision::find(options.since, options.lint.pathsOrDefault()).moveInto(revision_);
}

Expected<Report> Workbench::lintWithComments(Sources &texts, JobRunner &jobs) const {
  Expected<Report> report = cudalint::lint(options.lint, texts, jobs);
  // A share of the files cannot tell that a comment is of no use to the rest.
  const bool seesAllFiles = !options.shard || options.command == Command::Validate;
  if (report)
    applySuppressions(*report, texts, options.reportsUnusedNolint && seesAllFiles);
  return report;
}

Expected<Report> Workbench::lint(JobRunner &present, JobRunner &earlier) {
  Expected<Report> report = lintWithComments(sources, present);
  if (report && baseline_)
    report->hidden.byBaseline = removeMarked(report->findings, baseline_->knows(report->findings, sources));
  if (!report || !revision_)
    return report;
  Expected<std::vector<bool>> isOld = compareWithRevision(
      *report, sources, *revision_, [&](Sources &texts) { return lintWithComments(texts, earlier); });
  if (!isOld)
    return isOld.takeError();
  report->hidden.byRevision = removeMarked(report->findings, *isOld);
  return report;
}

} // namespace cudalint
