// Chooses the launches to replay for a finding, and makes one verdict and one saving of their measurements.
#pragma once

#include "core/Validation.h"
#include "validation/run/Recording.h"

#include <llvm/ADT/ArrayRef.h>

namespace cudalint {

constexpr size_t kMostReplays = 4;

struct Replay {
  const LaunchGroup *group = nullptr;
  Validation validation;
};

/// The captured groups that stand for the most time. `groups` has the longest first, as has the result.
LaunchGroups chooseReplays(const LaunchGroups &groups);
/// For groups of which none was captured.
std::string whyNoSnapshot(const LaunchGroups &groups);

Usage usageOf(const LaunchGroups &groups, const Recording &recording);
/// One wrong result decides, and otherwise the sum of the gains and losses over all calls.
Validation combineReplays(llvm::ArrayRef<Replay> replays, const LaunchGroups &groups, const Recording &recording,
                          bool timesFix);

} // namespace cudalint
