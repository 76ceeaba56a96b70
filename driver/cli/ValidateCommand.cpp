// `cudalint validate`: lints, runs the user's program if there is one, and asks the GPU about each finding.
#include "driver/cli/Delivery.h"
#include "driver/cli/ShardRunners.h"
#include "driver/validate/Validator.h"
#include "driver/workspace/LaunchFile.h"

#include <llvm/Support/FileSystem.h>

namespace cudalint {
namespace {

using namespace llvm;

/// Runs the program, and adds its launches to those that the next lint uses.
Error observe(ObservedProgram &program, const Report &report, Options &options) {
  if (Error error = program.run(report))
    return error;
  const std::vector<ObservedLaunch> launches = program.launches();
  const std::vector<ObservedLaunch> earlier = options.lint.observedLaunches;
  options.lint.observedLaunches = mergeLaunches(earlier, launches);
  const std::string &file = options.validation.newLaunchFile;
  if (file.empty()) {
    if (!all_of(launches, [&](const ObservedLaunch &launch) { return is_contained(earlier, launch); }))
      errs() << "cudalint: to lint with these launches where there is no GPU, add --save-launches FILE\n";
    return Error::success();
  }
  Expected<std::vector<ObservedLaunch>> saved =
      sys::fs::exists(file) ? readLaunchFile(file) : std::vector<ObservedLaunch>();
  return saved ? writeLaunchFile(file, mergeLaunches(*saved, launches)) : saved.takeError();
}

Error validateShare(Validator &validator, Report &report, const std::optional<Shard> &shard) {
  // The validator still sees every kernel, since it checks the names in a spec against them.
  const std::vector<KernelEntry> all = report.kernels;
  if (shard)
    keepShareOfKernels(report, *shard);
  const std::vector<KernelEntry> own = std::exchange(report.kernels, all);
  // A GPU has nothing to say about a comment.
  const auto isComment = [](const Finding &finding) { return finding.check == CheckId::UnusedNolint; };
  std::vector<Finding> comments;
  copy_if(report.findings, std::back_inserter(comments), isComment);
  std::erase_if(report.findings, isComment);
  Error error = validator.validate(report);
  report.kernels = own;
  append_range(report.findings, comments);
  keepWorstOfEachPlace(report.findings);
  return error;
}

} // namespace

Expected<ExitStatus> validateCommand(Options given) {
  if (!given.validation.trialFile.empty()) {
    if (Error error = serveTrial(given.validation.trialFile))
      return error;
    return kClean;
  }
  Workbench bench(std::move(given));
  Options &options = bench.options;
  if (Error error = bench.open())
    return error;
  std::unique_ptr<Validator> validator;
  if (Error error =
          Validator::create(options.validation, options.workers, bench.environment, bench.sources).moveInto(validator))
    return error;

  // A shard lints everything, since a finding must be final before a GPU is asked about it. The first keeps the
  // results.
  ShardData shards;
  WholeRunRecorder recorder(bench.runner(), shards, options.shard && options.shard->index == 1);
  const auto lint = [&] { return bench.lint(options.shard ? recorder : bench.runner(), bench.workers); };
  // The program runs once. The rounds of --fix use what it showed.
  if (ObservedProgram *program = validator->program()) {
    Expected<Report> report = lint();
    if (Error error = report ? observe(*program, *report, options) : report.takeError())
      return error;
  }
  const auto lintAndValidate = [&]() -> Expected<Report> {
    Expected<Report> report = lint();
    if (Error error = report ? validateShare(*validator, *report, options.shard) : report.takeError())
      return error;
    return report;
  };
  return fixAndDeliver(bench, lintAndValidate, options.shard ? &shards : nullptr);
}

} // namespace cudalint
