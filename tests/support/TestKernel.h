// One kernel from a short string, prepared in this process, for tests of the simulator and the models.
#pragma once

#include "analysis/models/Ordering.h"
#include "analysis/sim/Simulator.h"
#include "frontend/LoweredUnit.h"

namespace cudalint::test {

/// `body` is that of `k(const int *in, int *out, int n)`, and starts on line 1. `t` is `threadIdx.x`.
class TestKernel {
public:
  /// With no arguments in `launch`, `n` is guessed.
  explicit TestKernel(const std::string &body, const Launch &launch = {.block = Dim3{64}},
                      Detail detail = Detail::Addresses);

  /// The facts of all models.
  KernelFacts facts() const;
  std::vector<const Event *> events(EventKind kind) const;
  std::vector<const Event *> sharedAccesses() const;
  /// The byte offsets of one thread's shared accesses, in their order.
  std::vector<int64_t> offsetsOf(unsigned thread) const;
  unsigned lineOf(const AccessId &access) const;
  unsigned lineOf(const Event &event) const { return lineOf(accessOf(*trace, event)); }

  LoweredUnit unit;
  std::unique_ptr<const PreparedKernel> prepared;
  Scenario scenario;
  std::unique_ptr<Trace> trace;
  SharedBuffers buffers;
};

/// A launch of one block that fixes `n`.
inline Launch launchWith(int64_t n, Dim3 block = {64}) {
  return {.block = block, .grid = Dim3{1}, .arguments = {{.parameter = 2, .integer = n}}};
}

} // namespace cudalint::test
