#include "validation/gpu/RunTrial.h"

#include "validation/Tolerance.h"
#include "validation/gpu/CapturedAddresses.h"
#include "validation/gpu/Timer.h"

#include <chrono>

namespace cudalint {
namespace {

/// The original is run again this often to see whether it repeats itself, and more where a difference decides.
constexpr unsigned kRepeats = 1;
constexpr unsigned kRepeatsBeforeBlame = 8, kRepeatsForRaces = 16;
/// Below this, the cost of a launch hides much of what a kernel does.
constexpr double kShortMicroseconds = 20;

class Runner {
public:
  Runner(Gpu &gpu, Trial trial) : gpu_(gpu), trial_(std::move(trial)) {}

  TrialResult run() {
    gpu_.start(trial_.launchSeconds);
    result_.lacksAddresses = !allocateCapturedAddresses(gpu_, trial_.plan);
    const Kernel before(gpu_, trial_.before);
    if (trial_.plan.isCooperative)
      fitToGpu(before);
    Workspace workspace(gpu_, trial_.plan, before, /*hasGuards=*/!trial_.launchesOnce);
    // A launch that is to be refused has no occupancy.
    if (trial_.plan.optsIn)
      result_.before = before.resources(trial_.plan);
    if (trial_.launchesOnce) {
      reach(Stage::Original);
      const auto start = std::chrono::steady_clock::now();
      workspace.run(before);
      result_.onceMicroseconds =
          std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
      if (trial_.after) {
        reach(Stage::Changed);
        workspace.run(Kernel(gpu_, *trial_.after));
      }
      reach(Stage::Done);
    } else {
      measure(workspace, before);
    }
    result_.failure = result_.stage == Stage::Done ? "" : gpu_.failure();
    result_.hasHung = gpu_.hasHung();
    return result_;
  }

private:
  /// All blocks of a cooperative launch run at once, so its host code asks how many fit.
  void fitToGpu(const Kernel &before) {
    Dim3 &grid = trial_.plan.grid;
    const unsigned most = std::min(before.residentBlocks(trial_.plan),
                                   Kernel(gpu_, trial_.after.value_or(trial_.before)).residentBlocks(trial_.plan));
    grid.x = std::clamp(most / grid.y / grid.z, 1U, grid.x);
    trial_.fullPlan.reset();
  }

  /// Moves on, unless the last stage failed.
  void reach(Stage stage) {
    if (gpu_.isWorking() && result_.stage != Stage::Done)
      result_.stage = stage;
  }

  void runWithinBounds(Workspace &workspace, const Kernel &kernel) {
    workspace.run(kernel);
    if (const std::string name = workspace.overrunBuffer(); !name.empty())
      gpu_.fail("writes outside '" + name + "'");
  }

  Comparison compare(Workspace &workspace, const Kernel &before, const Kernel &after) {
    Tolerance tolerance(workspace.plan());
    const auto repeatOriginal = [&](unsigned times) {
      reach(Stage::Original);
      for (; times > 0; --times) {
        workspace.run(before);
        tolerance.learn(workspace.compareWithSaved(before));
      }
    };
    reach(Stage::Original);
    runWithinBounds(workspace, before);
    const bool changesMemory = workspace.saveResult(before);
    if (!trial_.compares) {
      reach(Stage::Changed);
      workspace.run(after);
      return {.changesMemory = changesMemory};
    }
    repeatOriginal(trial_.times ? kRepeats : kRepeatsForRaces);
    reach(Stage::Changed);
    runWithinBounds(workspace, after);
    const std::vector<Difference> differences = workspace.compareWithSaved(after);
    if (tolerance.judge(differences).match == Match::Different)
      repeatOriginal(kRepeatsBeforeBlame);
    Comparison comparison = tolerance.judge(differences);
    comparison.changesMemory = changesMemory;
    return comparison;
  }

  void measure(Workspace &workspace, const Kernel &before) {
    const Kernel after(gpu_, trial_.after.value_or(trial_.before));
    result_.after = after.resources(trial_.plan);
    result_.comparison = compare(workspace, before, after);
    reach(Stage::Timing);
    if (result_.comparison.match != Match::Different && trial_.times)
      result_.timing = timeBoth(gpu_, workspace, before, after);
    reach(Stage::Done);
    if (!result_.timing)
      return;

    // What follows adds to a verdict, and its failure takes nothing away.
    const Device &device = gpu_.device();
    const double resident = result_.before->occupancy * device.threadsPerMultiprocessor * device.multiprocessors;
    result_.isSmall = static_cast<double>(trial_.plan.grid.count() * trial_.plan.block.count()) < resident ||
                      result_.timing->beforeMicroseconds < kShortMicroseconds;
    if (trial_.kept) {
      const Kernel kept(gpu_, *trial_.kept);
      workspace.run(kept);
      if (const std::optional<Timing> timing = timeBoth(gpu_, workspace, before, kept))
        result_.keptMicroseconds = timing->afterMicroseconds;
    }
    if (trial_.fullPlan && result_.isSmall) {
      Workspace full(gpu_, *trial_.fullPlan, before, /*hasGuards=*/true);
      if (const Comparison comparison = compare(full, before, after);
          comparison.match == Match::Same && comparison.changesMemory)
        result_.fullTiming = timeBoth(gpu_, full, before, after);
    }
  }

  Gpu &gpu_;
  Trial trial_;
  TrialResult result_;
};

} // namespace

TrialResult runTrial(Gpu &gpu, const Trial &trial) {
  TrialResult result = trial.before.cubin.empty() ? TrialResult{.stage = Stage::Done} : Runner(gpu, trial).run();
  result.gpuName = gpu.device().name;
  result.architecture = gpu.device().architecture;
  return result;
}

} // namespace cudalint
