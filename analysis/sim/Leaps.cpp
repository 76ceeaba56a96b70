#include "analysis/sim/Leaps.h"

namespace cudalint {

PassState passStateOf(const ProgramBlock &header, Trace &trace, const std::vector<BlockValue> &registers) {
  const ProgramBlock &test = trace.program.blocks[header.leap->test];
  PassState state{.distance = trace.values.apply(Operation::Sub, 64, registers[test.right], registers[test.left])};
  for (const Slot slot : header.carried)
    state.carried.push_back(registers[slot]);
  return state;
}

bool leap(const ProgramBlock &header, const PassState &earlier, const ThreadSet &threads, Trace &trace,
          std::vector<BlockValue> &registers) {
  constexpr int64_t kLastPasses = 2;
  BlockValues &values = trace.values;
  const BlockValue distance = passStateOf(header, trace, registers).distance;
  bool isCounted = !(distance.taint & kGuessed & ~kChosenData);
  int64_t passes = kKnownLimit;
  threads.forEach([&](unsigned thread) {
    const auto left = static_cast<int64_t>(values.inThread(distance, thread));
    const auto step = static_cast<int64_t>(values.inThread(earlier.distance, thread) - left);
    isCounted &= isKnown(left) && isKnown(step) && step != 0;
    passes = isCounted ? std::min(passes, left / step - kLastPasses) : 0;
  });
  if (passes <= 0)
    return isCounted;
  for (const auto &[slot, before, width] : llvm::zip(header.carried, earlier.carried, header.leap->widths)) {
    const BlockValue step = values.apply(Operation::Sub, width, registers[slot], before);
    registers[slot] = values.apply(
        Operation::Add, width, registers[slot],
        values.apply(Operation::Mul, width, step, {static_cast<ThreadValue>(passes), 0, distance.taint & kChosenData}));
  }
  return true;
}

} // namespace cudalint
