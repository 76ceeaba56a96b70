// Records how often each basic block runs, with the passes that a stopped loop would have gone on to make.
#pragma once

#include "analysis/sim/Trace.h"

namespace cudalint {

/// The passes that a loop is taken to make if its count is not known: one that runs to a length which it loaded from
/// memory, and any other.
constexpr float kPassesOverLoadedLength = 256, kPassesOfUnknownLoop = 8;

class Frequencies {
public:
  explicit Frequencies(Trace &trace) : trace_(trace), lastRealRun_(trace.program.blocks.size()) {}

  /// `unknownTests` is the number of open branches that data may as well send the other way.
  void enterBlock(uint32_t block, const ThreadSet &threads, unsigned unknownTests);
  void enterLoop(uint32_t header);
  void leaveLoop();
  /// At a test that may end the innermost loop: how far its counter still is from its bound.
  void noteDistance(uint32_t block, ThreadValue distance);
  /// The innermost loop has made `passes`, and the next stands for the rest.
  /// `distance` is that of its first test in the next pass, where it is known already.
  void stopLoop(uint32_t passes, bool hasUnknownExit, std::optional<ThreadValue> distance);

private:
  struct Loop {
    uint32_t header = 0, firstRun = 0;
    float outerWeight = 1;
    bool isStopped = false;
    std::optional<float> passesLeft;
    std::map<uint32_t, int64_t> distances; ///< By the block of the test, as last seen.
  };

  Trace &trace_;
  std::vector<Loop> loops_;
  std::vector<size_t> lastRealRun_; ///< By block, counted from 1.
  float weight_ = 1;
};

} // namespace cudalint
