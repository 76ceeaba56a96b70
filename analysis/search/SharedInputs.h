// The inputs of a launch that bear on a kernel's shared accesses and barriers.
#pragma once

#include "analysis/program/PreparedKernel.h"

namespace cudalint {

class SharedInputs {
public:
  explicit SharedInputs(const PreparedKernel &kernel);

  /// Whether the launches agree in all of them, so that simulating one shows what the other does to shared memory.
  bool areAlike(const Launch &a, const Launch &b) const { return essenceOf(a).runsLike(essenceOf(b)); }

private:
  Launch essenceOf(const Launch &launch) const;

  std::vector<bool> parameters_;
  bool usesGrid_ = false;
};

} // namespace cudalint
