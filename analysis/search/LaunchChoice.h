// Chooses the launches in which to analyse a kernel, from its file, other files, a run of the program and the user.
#pragma once

#include "frontend/LoweredUnit.h"

namespace cudalint {

/// What is known of launches from outside the file itself.
struct LaunchHints {
  LaunchMap fromOtherFiles;
  /// Shapes that comments or the configuration state, by the file and line of the kernel's name.
  std::map<std::pair<std::string, unsigned>, std::vector<Dim3>> stated;
  std::vector<ObservedLaunch> observed;
  std::optional<Dim3> fallback; ///< For kernels with no other known shape.
  bool checksFix = false;       ///< Keep every run, with its footprints, to compare with those before the fix.
};

/// The most launches of one instantiation that are simulated, and the most with one block shape. Those that were
/// observed count apart.
constexpr size_t kMostLaunches = 12;
constexpr size_t kMostLaunchesOfShape = 2;

struct LaunchChoice {
  std::vector<Launch> launches;
  bool isKnown = false; ///< Otherwise there is one launch, with the fallback shape or none.

  /// Whether a run has shown what this launch leaves open. It still counts for what must hold in every launch.
  bool isCoveredByObserved(const Launch &launch) const;
};

LaunchChoice chooseLaunches(const LoweredInstantiation &kernel, const SourcePlace &place, const LaunchHints &hints);

} // namespace cudalint
