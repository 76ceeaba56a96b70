// What a GPU said of a finding.
#pragma once

#include <string>

namespace cudalint {

struct Validation {
  std::string verdict;
};

} // namespace cudalint
