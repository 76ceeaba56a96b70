// One comparison of two builds of a kernel: what the process that uses the GPU is asked, and what it answers.
#pragma once

#include "core/Validation.h"
#include "validation/LaunchPlan.h"

namespace cudalint {

/// One build of the kernel.
struct Version {
  std::string cubin;
  std::string symbol;             ///< As Clang mangles it.
  uint64_t extraSharedBytes = 0;  ///< Of dynamic shared memory, beyond the plan's.
  std::optional<uint32_t> poison; ///< A word to fill all shared memory with, before each launch.
};

struct Trial {
  Version before; ///< With no cubin, the trial only asks which GPU there is.
  std::optional<Version> after;
  std::optional<Version> kept; ///< Only timed.
  LaunchPlan plan;
  std::optional<LaunchPlan> fullPlan; ///< Also timed, if `plan` leaves the GPU idle.
  bool launchesOnce = false;          ///< Each version runs once, for a tool to watch.
  unsigned launchSeconds = 10;
  bool compares = true, times = true;
};

enum class Match : uint8_t {
  Same,      ///< The same bytes, or the same within the tolerance.
  Different, ///< The fault lies with the second version.
  Unstable,  ///< The original differs from itself by more than rounding.
};

struct Comparison {
  Match match = Match::Same;
  bool changesMemory = false; ///< The original does.
  std::string text;
};

enum class Stage : uint8_t { SetUp, Original, Changed, Timing, Done };

struct TrialResult {
  Stage stage = Stage::SetUp; ///< Short of `Done`, where `failure` happened.
  std::string failure;
  bool hasHung = false;
  bool lacksAddresses = false; ///< Those of captured memory were taken in this process, and may be free in another.
  std::optional<Resources> before, after;
  Comparison comparison;
  std::optional<Timing> timing, fullTiming;
  bool isSmall = false; ///< The launch leaves much of the GPU idle, or is over in little more than a launch's own cost.
  std::optional<double> keptMicroseconds;
  double onceMicroseconds = 0; ///< With `launchesOnce`, as the host sees the first version's launch.
  std::string gpuName, architecture;
};

} // namespace cudalint
