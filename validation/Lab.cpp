#include "validation/Lab.h"

#include "core/Files.h"
#include "validation/Records.h"
#include "validation/gpu/RunTrial.h"
#include "validation/tools/Programs.h"

#include <llvm/ADT/StringExtras.h>

#include <csignal>
#include <sys/prctl.h>
#include <unistd.h>

namespace cudalint {
namespace {

using namespace llvm;

/// The child bounds each launch itself. This bounds the child, in units of that limit, should the driver stall.
constexpr unsigned kLaunchLimitsInTrial = 40;
/// A tool slows its one launch down, and may repeat it where the child cannot bound it. It also takes time to start.
constexpr unsigned kWatchedSlowdown = 2, kSecondsToStartTool = 20;
/// Each process is laid out at random, and may have something of its own where captured memory must go.
constexpr unsigned kTriesForAddresses = 4;

std::string resultPathOf(const std::string &trialPath) { return trialPath + ".result"; }

} // namespace

const TrialRun &Lab::run(const Trial &trial, const Watch &watch) {
  Trial sent = trial;
  sent.launchSeconds *= watch.program.empty() ? 1 : kWatchedSlowdown;
  const std::string message = serialize(sent);
  const auto [entry, isNew] = runs_.try_emplace(join(watch.options, " ") + message);
  TrialRun &run = entry->second;
  for (unsigned tries = 0; isNew && tries < kTriesForAddresses && (tries == 0 || run.result.lacksAddresses); ++tries)
    run = runChild(message, watch,
                   watch.program.empty() ? trial.launchSeconds * kLaunchLimitsInTrial
                                         : sent.launchSeconds + kSecondsToStartTool);
  return run;
}

TrialRun Lab::runChild(const std::string &message, const Watch &watch, unsigned seconds) {
  TrialRun run;
  const std::string path = folder_ + "/trial" + utostr(++children_);
  std::vector<std::string> command;
  if (!watch.program.empty())
    command.push_back(watch.program);
  append_range(command, watch.options);
  append_values(command, program_, "validate", "--trial", path);
  Error error = writeWholeFile(path, message);
  auto output = error ? std::move(error) : runProgram(command, path + ".log", seconds);
  if (!output) {
    run.result.failure = "fails: " + toString(output.takeError());
    return run;
  }
  Expected<std::string> answer = readWholeFile(resultPathOf(path));
  if (errorToBool(answer ? deserialize<TrialResult>(*answer).moveInto(run.result) : answer.takeError()))
    run.result.failure = "fails: " + firstLineWith(output->text, "error");
  if (!watch.program.empty())
    run.log = std::move(output->text);
  return run;
}

Error serveTrial(const std::string &path) {
  // A kernel must not outlive the command that started it.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Ctrl-C ends it at once, while its parent holds the signal back to write a report.
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  Expected<std::string> message = readWholeFile(path);
  Expected<Trial> trial = message ? deserialize<Trial>(*message) : message.takeError();
  if (!trial)
    return trial.takeError();
  // A tool that is stopped at its limit would leave this process behind, with the GPU in use.
  if (trial->launchesOnce)
    alarm(trial->launchSeconds + kSecondsToStartTool);
  Expected<std::unique_ptr<Gpu>> gpu = Gpu::open();
  if (!gpu)
    return writeWholeFile(resultPathOf(path), serialize(TrialResult{.failure = toString(gpu.takeError())}));
  // What a kernel prints in thousands of timed launches would fill the disk.
  if (!std::freopen("/dev/null", "w", stdout))
    return errorCodeToError(errnoAsErrorCode());
  const TrialResult result = runTrial(**gpu, *trial);
  Error error = writeWholeFile(resultPathOf(path), serialize(result));
  // The driver's exit handlers would wait for the kernel.
  if (result.hasHung)
    _exit(errorToBool(std::move(error)));
  return error;
}

} // namespace cudalint
