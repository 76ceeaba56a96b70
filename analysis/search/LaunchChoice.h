// Chooses the launches in which to analyse a kernel, from its file, other files, a run of the program and the user.
#pragma once

#include "analysis/program/PreparedKernel.h"
#include "core/Launch.h"

namespace cudalint {

/// The most launches of one instantiation that are simulated, and the most with one block shape. Those that were
/// observed count apart.
constexpr size_t kMostLaunches = 12;
constexpr size_t kMostLaunchesOfShape = 2;

struct LaunchChoice {
  std::vector<Launch> launches;
  bool isKnown = false;          ///< Otherwise there is one launch, with the fallback shape or none.
  std::vector<Launch> shapeless; ///< Others, whose block is at best a formula. Only the search can run them.
  std::vector<Launch> written;   ///< All that the host code makes, with those that the GPU would refuse.
  std::vector<Gap> gaps; ///< For the launches that are left out, though they may use shared memory in another way.

  /// True if a launch observed on a GPU matches this one, and supplies its unknown values. This one is still simulated,
  /// for the findings that must hold in every launch.
  bool isCoveredByObserved(const Launch &launch) const;
};

/// `written` are the launches in the kernel's own file, and `place` is that of its name.
LaunchChoice chooseLaunches(const PreparedKernel &kernel, const SourcePlace &place, llvm::ArrayRef<Launch> written,
                            const LaunchHints &hints);

} // namespace cudalint
