// Counts the files of a long run on standard error: in one line on a terminal, and else in a line now and then.
#pragma once

#include <chrono>

namespace cudalint {

class Progress {
public:
  /// It says nothing until the run has proved long. A terminal's line goes with the last file.
  void operator()(size_t done, size_t total);

private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now(), lastLine_ = start_;
};

} // namespace cudalint
