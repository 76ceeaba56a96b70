#include "analysis/sim/Frequencies.h"

#include <cmath>

namespace cudalint {

void Frequencies::enterBlock(uint32_t block, const ThreadSet &threads, unsigned unknownTests) {
  const auto stopped = llvm::find_if(loops_, [](const Loop &loop) { return loop.isStopped; });
  // The real passes, whose addresses are exact, have been given the weight of all.
  const bool isCounted = stopped != loops_.end() && lastRealRun_[block] > stopped->firstRun;
  const auto warps = llvm::count_if(llvm::ArrayRef(threads.words()).take_front(trace_.warps()), std::identity());
  trace_.runs.push_back({block, static_cast<uint8_t>(warps), warps == 1 && threads.count() == 1,
                         isCounted ? 0 : std::ldexp(weight_, -static_cast<int>(unknownTests))});
  if (stopped == loops_.end())
    lastRealRun_[block] = trace_.runs.size();
}

void Frequencies::enterLoop(uint32_t header) {
  loops_.push_back({header, static_cast<uint32_t>(trace_.runs.size()), weight_});
}

void Frequencies::leaveLoop() {
  weight_ = loops_.back().outerWeight;
  loops_.pop_back();
}

void Frequencies::noteDistance(uint32_t block, ThreadValue distance) {
  Loop &loop = loops_.back();
  if (loop.isStopped || !isKnown(distance))
    return;
  const auto now = static_cast<int64_t>(distance);
  const auto entry = loop.distances.try_emplace(block, now).first;
  const int64_t step = std::exchange(entry->second, now) - now;
  if (const float left = step ? static_cast<float>(now) / static_cast<float>(step) - 1 : -1; left >= 0)
    loop.passesLeft = std::min(left, loop.passesLeft.value_or(left));
}

void Frequencies::stopLoop(uint32_t passes, bool hasUnknownExit, std::optional<ThreadValue> distance) {
  Loop &loop = loops_.back();
  // One pass alone shows no step.
  if (distance && !loop.passesLeft) {
    noteDistance(loop.header, *distance);
    if (loop.passesLeft)
      ++*loop.passesLeft;
  }
  const LoopCount &count = trace_.program.blocks[loop.header].count;
  const auto done = static_cast<float>(passes);
  const float usual = count.passes               ? static_cast<float>(count.passes)
                      : count.runsToLoadedLength ? kPassesOverLoadedLength
                                                 : kPassesOfUnknownLoop;
  float left = loop.passesLeft.value_or(std::max(usual - done, 1.0F));
  if (hasUnknownExit)
    left = std::min(left, kPassesOverLoadedLength);
  for (BlockRun &run : llvm::drop_begin(trace_.runs, loop.firstRun))
    run.weight *= (done + left) / done;
  loop.isStopped = true;
  // Deep nests must not overflow.
  constexpr float kHeaviest = 1e12F;
  weight_ = std::min(weight_ * left, kHeaviest);
}

} // namespace cudalint
