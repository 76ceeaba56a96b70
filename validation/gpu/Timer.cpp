#include "validation/gpu/Timer.h"

#include "validation/Statistics.h"

#include <array>
#include <chrono>
#include <random>

namespace cudalint {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto kWarmUp = std::chrono::milliseconds(60);
constexpr auto kTimeLimit = std::chrono::milliseconds(1500);
/// A short kernel is launched several times between two events, so that their own cost is a small share.
constexpr double kSampleMicroseconds = 200;
constexpr double kMostLaunchesInSample = 32;
constexpr double kGraphMicroseconds = 20'000;
constexpr unsigned kMostPairsInGraph = 8;

// From cuda.h.
constexpr int kRelaxedCapture = 2;
constexpr unsigned kRecordAsGraphNode = 1;

/// The events and the launches are nodes of one graph, so the host's launch overhead never lies between them.
class Sampler {
public:
  Sampler(Gpu &gpu, Workspace &workspace, const Kernel &before, const Kernel &after)
      : gpu_(gpu), workspace_(workspace), kernels_{&before, &after} {
    for (auto &pair : spans_)
      for (Span &span : pair) {
        gpu.call("cuEventCreate", &span.start, 0U);
        gpu.call("cuEventCreate", &span.end, 0U);
      }
  }

  std::vector<TimedPair> sample(unsigned pairs, unsigned launches) {
    gpu_.call("cuStreamBeginCapture_v2", gpu_.stream(), kRelaxedCapture);
    for (unsigned pair = 0; pair < pairs; ++pair) {
      // A random order keeps a place in the graph, or a predecessor, from favouring one version.
      const unsigned first = random_() & 1;
      for (const unsigned version : {first, 1 - first})
        queue(*kernels_[version], spans_[pair][version], launches);
    }
    Handle graph = nullptr, runnable = nullptr;
    gpu_.call("cuStreamEndCapture", gpu_.stream(), &graph);
    gpu_.call("cuGraphInstantiateWithFlags", &runnable, graph, 0ULL);
    gpu_.call("cuGraphUpload", runnable, gpu_.stream());
    gpu_.call("cuGraphLaunch", runnable, gpu_.stream());
    gpu_.wait(2);
    gpu_.call("cuGraphExecDestroy", runnable);
    gpu_.call("cuGraphDestroy", graph);
    std::vector<TimedPair> times(pairs);
    for (unsigned pair = 0; pair < pairs; ++pair)
      times[pair] = {microsecondsOf(spans_[pair][0]) / launches, microsecondsOf(spans_[pair][1]) / launches};
    return times;
  }

private:
  struct Span {
    Handle start = nullptr, end = nullptr;
  };

  void queue(const Kernel &kernel, Span span, unsigned launches) {
    workspace_.restoreInputs(kernel, launches);
    gpu_.call("cuEventRecordWithFlags", span.start, gpu_.stream(), kRecordAsGraphNode);
    for (unsigned index = 0; index < launches; ++index)
      workspace_.launch(kernel, index);
    gpu_.call("cuEventRecordWithFlags", span.end, gpu_.stream(), kRecordAsGraphNode);
  }

  double microsecondsOf(Span span) {
    float milliseconds = 1;
    gpu_.call("cuEventElapsedTime", &milliseconds, span.start, span.end);
    return std::max(milliseconds * 1e3, 1e-3);
  }

  Gpu &gpu_;
  Workspace &workspace_;
  std::array<const Kernel *, 2> kernels_;
  std::array<std::array<Span, 2>, kMostPairsInGraph> spans_;
  std::mt19937 random_{std::random_device()()};
};

} // namespace

std::optional<Timing> timeBoth(Gpu &gpu, Workspace &workspace, const Kernel &before, const Kernel &after) {
  Sampler sampler(gpu, workspace, before, after);
  unsigned launches = 1, pairsInGraph = 1;
  // The warm-up also raises the clocks, and finds how much to put in a graph.
  for (const auto end = Clock::now() + kWarmUp; gpu.isWorking() && Clock::now() < end;) {
    const Timing rough = summarize(sampler.sample(pairsInGraph, launches));
    const double slower = std::max(rough.beforeMicroseconds, rough.afterMicroseconds);
    launches = workspace.reserveLaunches(std::clamp(kSampleMicroseconds / slower, 1.0, kMostLaunchesInSample));
    pairsInGraph = std::clamp<double>(kGraphMicroseconds / (2 * slower * launches), 1, kMostPairsInGraph);
  }
  std::vector<TimedPair> pairs;
  for (const auto end = Clock::now() + kTimeLimit; gpu.isWorking();) {
    llvm::append_range(pairs, sampler.sample(pairsInGraph, launches));
    Timing timing = summarize(pairs);
    if (gpu.isWorking() && (isSettled(timing) || (pairs.size() >= kFewestPairs && Clock::now() > end))) {
      timing.launch = workspace.plan().text();
      timing.cache = "warm L2";
      return timing;
    }
  }
  return std::nullopt;
}

} // namespace cudalint
