#include "driver/cli/Delivery.h"

#include "driver/cli/Outputs.h"
#include "driver/report/Repeats.h"
#include "driver/report/formats/Formats.h"

namespace cudalint {
namespace {

using namespace llvm;

/// `--strict` is about every kernel. Under `--since`, `--require-checked` is only about the changed ones.
void markFailingKernels(Report &report, const Options &options) {
  for (KernelEntry &kernel : report.kernels)
    kernel.failsRun = (options.isStrict && kernel.isSkipped) ||
                      (kernel.isChanged.value_or(true) &&
                       !all_of(options.requiredChecks, [&](CheckId check) { return kernel.hasChecked(check); }));
}

ExitStatus statusOf(const Options &options, const Report &report) {
  if (report.hasFailed())
    return kFailed;
  const bool hasFindings = options.failOn && any_of(report.findings, [&](const Finding &finding) {
                             return finding.severity >= *options.failOn;
                           });
  const bool lacksBuild = options.validation.requiresBuilds && any_of(report.findings, [](const Finding &finding) {
                            return finding.validation && finding.validation->isBuilt == false;
                          });
  return hasFindings || lacksBuild || any_of(report.kernels, std::mem_fn(&KernelEntry::failsRun)) ? kFindings : kClean;
}

bool mayApply(const Finding &finding, const Options &options) {
  const bool isConfirmed = finding.validation && finding.validation->verdict == Verdict::Confirmed;
  return (finding.fix->isSafe() || options.allowsUnsafeFixes) && (options.command != Command::Validate || isConfirmed);
}

} // namespace

Expected<ExitStatus> fixAndDeliver(Workbench &bench, Relint lint, const ShardData *shards) {
  const Options &options = bench.options;
  Expected<Report> report = lint();
  if (Error error = report ? checkOutputs(options, *report) : report.takeError())
    return error;

  Sources &sources = bench.sources;
  Fixer fixer(sources);
  std::string patch;
  if (options.fixMode != FixMode::None) {
    Expected<Report> fixed = fixer.fix(*report, [&](const Finding &each) { return mayApply(each, options); }, lint);
    if (!fixed)
      return fixed.takeError();
    if (options.fixMode == FixMode::Diff) {
      // A patch leaves the files as they are, so its report is about their old text.
      patch = fixer.takePatch();
    } else if (!options.stdinFile.empty()) {
      outs() << sources.file(options.stdinFile).text;
      *report = std::move(*fixed);
    } else {
      const std::vector<Problem> problems = fixer.save();
      // The report is about the text on the disk.
      if (Error error = (problems.empty() ? std::move(fixed) : lint()).moveInto(*report))
        return error;
      append_range(report->problems, problems);
      if (options.command == Command::Validate)
        report->applied = fixer.applied();
    }
  }
  markFailingKernels(*report, options);
  if (Error error =
          options.newBaseline.empty() ? Error::success() : moveToBaseline(*report, sources, options.newBaseline))
    return error;
  const json::Value shard = shards ? json::Value(shards->toJson(options)) : nullptr;
  for (const Output &output : options.outputs)
    if (Error error = options.fixMode == FixMode::Diff && &output == options.outputs.data()
                          ? writeFile(output.file, [&](raw_ostream &out) { out << patch; })
                          : writeReport(output, options, *report, sources, shard))
      return error;
  if (options.fixMode != FixMode::None)
    errs() << (options.fixMode == FixMode::Apply ? "fixed " : "the patch fixes ")
           << counted(fixer.applied().size(), "finding") << "\n";
  writeSummary(withoutRepeats(*report), options.showsUnchecked, errs());
  return statusOf(options, *report);
}

} // namespace cudalint
