// What a GPU said of a finding.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cudalint {

enum class Verdict : uint8_t { Confirmed, NoGain, Slower, FixDiffers, NotValidated };

constexpr const char *nameOf(Verdict verdict) {
  switch (verdict) {
  case Verdict::Confirmed: return "confirmed";
  case Verdict::NoGain: return "no-gain";
  case Verdict::Slower: return "slower";
  case Verdict::FixDiffers: return "fix-differs";
  case Verdict::NotValidated: break;
  }
  return "not-validated";
}

/// The time of one launch of the kernel as it is, against that of another version.
struct Timing {
  double beforeMicroseconds = 0, afterMicroseconds = 0;
  double speedup = 1;
  double low = 1, high = 1; ///< The confidence interval of the speed-up.
  unsigned samples = 0;
  std::string launch; ///< Such as "grid 256x256, block 32x8".
  std::string cache;  ///< What the L2 cache held at the start of each launch.
};

struct Resources {
  unsigned registers = 0;
  uint64_t sharedBytes = 0;
  double occupancy = 0; ///< The share of a multiprocessor's threads that can be resident.
};

/// A figure from Nsight Compute or compute-sanitizer.
struct Count {
  std::string name; ///< Such as "shared wavefronts per request".
  double before = 0;
  std::optional<double> after;
  std::optional<double> predicted;
};

/// What the finding's kernel cost in a run of the user's program.
struct Usage {
  uint64_t calls = 0;
  double microseconds = 0;
  std::optional<double> savedMicroseconds; ///< By the fix, over all those calls. Negative where it costs time.
  double measuredMicroseconds = 0;         ///< The part of the kernel's time that the replays stand for.
  double programMicroseconds = 0;          ///< Of all kernels.
};

struct Validation {
  Verdict verdict = Verdict::NotValidated;
  std::string reason; ///< The evidence for the verdict, or why there is none.
  std::string gpu;
  std::string inputs;  ///< Where the launch's values came from.
  std::string outputs; ///< How the results of the two versions compare.
  std::optional<Timing> timing;
  std::optional<Timing> fullTiming;       ///< At a size that fills the GPU, where the user's launch does not.
  std::optional<double> keptMicroseconds; ///< For unused work, the time of a version that keeps its result.
  std::optional<Resources> before, after;
  std::vector<Count> counts;
  std::string spec; ///< A spec to complete, where the launch could not be inferred. It has several lines.
  std::optional<Usage> usage;
  /// For a finding with no fix: against a version that lacks only the cost, and so gives wrong results.
  std::optional<Timing> bound;
  std::optional<bool> isBuilt;     ///< Set only where nothing was to run.
  std::vector<std::string> rivals; ///< The other fixes that were timed, each with its result.
};

} // namespace cudalint
