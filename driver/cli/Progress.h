// One line on a terminal that counts the files of a long run.
#pragma once

#include <chrono>

namespace cudalint {

class Progress {
public:
  /// The line appears once the run has proved long, and goes with the last file.
  void operator()(size_t done, size_t total) const;

private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

} // namespace cudalint
