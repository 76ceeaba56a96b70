// The cudalint command.
#include "driver/cli/Outputs.h"
#include "driver/cli/Session.h"
#include "driver/engine/Fixing.h"
#include "driver/report/formats/Formats.h"
#include "driver/validate/Validator.h"

#include <llvm/Support/FormatVariadic.h>

namespace cudalint {
namespace {

using namespace llvm;

enum ExitStatus : uint8_t { kClean = 0, kFindings = 1, kFailed = 2 };

Expected<ExitStatus> explain(const Options &options) {
  if (options.paths.empty())
    for (const Check &check : allChecks())
      outs() << formatv("{0,-21} {1,-8} {2}{3}\n", check.name, nameOf(check.severity), check.summary,
                        check.isOnByDefault ? "" : " (off by default)");
  for (const std::string &name : options.paths) {
    const Check *check = findCheck(name);
    if (!check)
      return unknownCheck(name);
    outs() << pageOf(*check);
  }
  return kClean;
}

ExitStatus statusOf(const Options &options, const Report &report) {
  if (!report.problems.empty() || (report.run && (report.run->status || !report.run->problem.empty())))
    return kFailed;
  const bool hasFindings = options.failOn && any_of(report.findings, [&](const Finding &finding) {
                             return finding.severity >= *options.failOn;
                           });
  return hasFindings || (options.isStrict && report.count(KernelStatus::Skipped) > 0) ? kFindings : kClean;
}

Expected<ExitStatus> report(Session &session) {
  const Options &options = session.options();
  Expected<Report> report = session.lint();
  if (!report)
    return report.takeError();

  Fixer fixer(session.sources());
  if (options.fixMode != FixMode::None) {
    const auto accepts = [&](const Finding &finding) {
      return (finding.fix->isSafe() || options.allowsUnsafeFixes) &&
             (options.command != Command::Validate || hasConfirmedFix(finding));
    };
    Expected<Report> fixed = fixer.fix(*report, accepts, [&] { return session.lint(); });
    if (!fixed)
      return fixed.takeError();
    if (options.fixMode == FixMode::Apply) {
      *report = std::move(*fixed);
      append_range(report->problems, fixer.save());
    }
  }
  // A patch leaves the files as they are, so its report is about the text on the disk.
  Sources onDisk;
  Sources &sources = options.fixMode == FixMode::Diff ? onDisk : session.sources();
  if (Error error =
          options.newBaseline.empty() ? Error::success() : moveToBaseline(*report, sources, options.newBaseline))
    return error;
  for (const Output &output : options.outputs)
    if (Error error = options.fixMode == FixMode::Diff && &output == options.outputs.data()
                          ? writeFile(output.file, [&](raw_ostream &out) { fixer.writePatch(out); })
                          : writeReport(output, options, *report, sources, session.shardJson()))
      return error;
  if (options.fixMode != FixMode::None)
    errs() << (options.fixMode == FixMode::Apply ? "fixed " : "the patch fixes ") << counted(fixer.applied(), "finding")
           << "\n";
  writeSummary(*report, errs());
  return statusOf(options, *report);
}

Expected<ExitStatus> run(ArrayRef<std::string> arguments) {
  Expected<Options> options = parseOptions(arguments);
  if (!options)
    return options.takeError();
  if (options->command == Command::Explain)
    return explain(*options);
  if (!options->validation.trialFile.empty()) {
    if (Error error = runTrialFile(options->validation.trialFile))
      return error;
    return kClean;
  }
  if (Error error = checkOutputFolders(*options))
    return error;
  Session session(std::move(*options));
  if (Error error = session.open())
    return error;
  return report(session);
}

} // namespace
} // namespace cudalint

int main(int count, const char **arguments) {
  llvm::Expected<cudalint::ExitStatus> status =
      cudalint::run(std::vector<std::string>(arguments + 1, arguments + count));
  if (status)
    return *status;
  // LLVM's option parser prints some of its errors by itself.
  if (const std::string message = toString(status.takeError()); !message.empty())
    llvm::errs() << "cudalint: error: " << cudalint::printable(message) << "\n";
  return cudalint::kFailed;
}
