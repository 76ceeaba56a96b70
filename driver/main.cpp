// The cudalint command.
#include "driver/Fixing.h"
#include "driver/Lint.h"
#include "driver/formats/Formats.h"
#include "driver/validate/Validator.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Process.h>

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

Error writeOutput(const Options &options, function_ref<void(raw_ostream &)> write) {
  std::error_code error;
  raw_fd_ostream out(options.output, error);
  if (!error) {
    out.enable_colors(out.has_colors() && sys::Process::GetEnv("NO_COLOR").value_or("").empty());
    write(out);
    out.flush();
    error = out.error();
    out.clear_error();
  }
  return error ? createStringError("cannot write '" + options.output + "': " + error.message()) : Error::success();
}

ExitStatus statusOf(const Options &options, const Report &report) {
  if (!report.problems.empty())
    return kFailed;
  const bool hasFindings = options.failOn && any_of(report.findings, [&](const Finding &finding) {
                             return finding.severity >= *options.failOn;
                           });
  return hasFindings || (options.isStrict && report.count(KernelStatus::Skipped) > 0) ? kFindings : kClean;
}

Expected<ExitStatus> run(ArrayRef<const char *> arguments) {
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
  Expected<Environment> environment = findEnvironment(options->cudaPath);
  if (!environment)
    return environment.takeError();

  Sources sources;
  UnitRunner runner(*environment, options->workers, options->usesCache, sources);
  std::unique_ptr<Validator> validator;
  if (options->command == Command::Validate)
    if (Error error = Validator::create(*options, *environment, sources).moveInto(validator))
      return error;
  const auto relint = [&]() -> Expected<Report> {
    Expected<Report> linted = lint(*options, sources, runner);
    if (Error error = linted && validator ? validator->validate(*linted) : Error::success())
      return error;
    return linted;
  };
  Expected<Report> report = relint();
  if (!report)
    return report.takeError();

  Fixer fixer(sources);
  if (options->fixMode != FixMode::None) {
    const auto accepts = [&](const Finding &finding) {
      return (finding.fix->isSafe() || options->allowsUnsafeFixes) && (!validator || hasConfirmedFix(finding));
    };
    Expected<Report> fixed = fixer.fix(*report, accepts, relint);
    if (!fixed)
      return fixed.takeError();
    if (options->fixMode == FixMode::Apply) {
      *report = std::move(*fixed);
      append_range(report->problems, fixer.save());
    }
  }
  if (Error error = writeOutput(*options, [&](raw_ostream &out) {
        if (options->fixMode == FixMode::Diff)
          fixer.writePatch(out);
        else
          (options->format == Format::Json ? writeJson : writeText)(*report, sources, out);
      }))
    return error;
  if (options->fixMode != FixMode::None)
    errs() << (options->fixMode == FixMode::Apply ? "fixed " : "the patch fixes ") << fixer.applied() << " finding"
           << (fixer.applied() == 1 ? "\n" : "s\n");
  writeSummary(*report, errs());
  return statusOf(*options, *report);
}

} // namespace
} // namespace cudalint

int main(int count, const char **arguments) {
  llvm::Expected<cudalint::ExitStatus> status = cudalint::run({arguments, arguments + count});
  if (status)
    return *status;
  // LLVM's option parser prints some of its errors by itself.
  if (const std::string message = toString(status.takeError()); !message.empty())
    llvm::errs() << "cudalint: error: " << cudalint::printable(message) << "\n";
  return cudalint::kFailed;
}
