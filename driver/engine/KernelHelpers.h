// Spreads one file's kernels over idle cores: child processes lint them from the last, while the caller starts at the
// first. The caller never waits for one, so a helper that is slow or dies costs nothing.
#pragma once

#include "driver/engine/KernelLinter.h"
#include "driver/engine/Workers.h"

#include <chrono>
#include <deque>

namespace cudalint {

class KernelHelpers {
public:
  /// `lint` takes a kernel's index, and is called only in the children.
  KernelHelpers(unsigned cores, size_t kernels, std::function<LintedKernel(size_t)> lint)
      : cores_(cores), kernels_(kernels), lint_(std::move(lint)) {}

  /// To be called for each kernel in turn. Nothing for one that is not finished, or that has a finding: its fix needs
  /// runs that cannot leave their process.
  std::optional<LintedKernel> take(size_t index);

private:
  void start(size_t first);

  unsigned cores_;
  size_t kernels_;
  std::function<LintedKernel(size_t)> lint_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::deque<Worker> workers_;
  std::map<size_t, LintedKernel> finished_;
};

} // namespace cudalint
