// The part of `ControlFlow` that counts a loop's passes, and decides when one pass stands for the rest.
#include "analysis/sim/ControlFlow.h"

namespace cudalint {

void ControlFlow::enterLoop() {
  ActiveLoop &loop = loops_.emplace_back();
  frequencies_.enterLoop(index_);
  loop.header = index_;
  loop.end = blocks_[index_].loopEnd;
  loop.passId = ++ids_;
  loop.startCost = cost();
  loop.outerExtent = extent_;
  loop.startFences = fences_;
  for (const Slot slot : blocks_[index_].carried)
    loop.patterns.push_back(registers_[slot].pattern);
  if (isSummarising()) {
    summarise(loop, extent_);
  } else if (isOutOfSteps()) {
    trace_.ranOutOfSteps = true;
    summarise(loop, LoopExtent::Cut);
  }
}

void ControlFlow::leaveLoop() {
  const ActiveLoop &loop = loops_.back();
  if (!loop.isSummary && fences_ != loop.startFences && loop.sharingPasses + (loop.accesses.signature ? 1 : 0) == 1)
    trace_.visits[loop.header].doubtsOfOnePass |= loop.countDoubts;
  if (!loop.hasGoneRound)
    trace_.visits[loop.header].doubtsOfCount |= loop.waived;
  extent_ = loop.outerExtent;
  frequencies_.leaveLoop();
  loops_.pop_back();
}

/// Makes the next pass stand for all the remaining ones, by forgetting what the loop carries. Its exits then become
/// unknown branches, and its stores overwrite what they could reach.
void ControlFlow::summarise(ActiveLoop &loop, LoopExtent extent) {
  const ProgramBlock &header = blocks_[loop.header];
  std::optional<ThreadValue> distance;
  if (const ThreadSet &threads = waiting_[loop.header].threads;
      loop.passes > 0 && threads.any() && llvm::is_contained(header.carried, header.left))
    distance = trace_.values.inThread(registers_[header.right], threads.first()) -
               trace_.values.inThread(registers_[header.left], threads.first());
  frequencies_.stopLoop(loop.passes, loop.hasUnknownExit, distance);
  loop.isSummary = true;
  loop.hasUnknownExit = false;
  extent_ = extent;
  for (const auto &[slot, pattern] : llvm::zip(header.carried, loop.patterns)) {
    BlockValue &value = registers_[slot];
    // Threads that kept their distances over the last pass are taken to keep them.
    if (loop.passes > 0 && value.pattern == pattern)
      value.base = trace_.values.freshUniform().base;
    else
      value = trace_.values.forget(value);
    if (extent == LoopExtent::Repeated && loop.outerExtent == LoopExtent::Real)
      value.taint |= kFromStoppedLoop;
  }
}

bool ControlFlow::startNextPass() {
  ActiveLoop &loop = loops_.back();
  if (loop.isSummary) {
    // A loop that waits on memory may still seem endless; one more pass pushes its threads out.
    loop.forcesExit = !loop.hasUnknownExit && !loop.forcesExit;
    waiting_[loop.header].any = loop.forcesExit;
    return loop.forcesExit;
  }
  ++loop.passes;
  loop.passId = ++ids_;
  loop.sharingPasses += loop.accesses.signature ? 1 : 0;
  loop.accesses.endPass();
  loop.requests.endPass();
  loop.hasGoneRound |= loop.accesses.repeats >= 2;
  if (const ProgramBlock &header = blocks_[loop.header]; header.leap && loop.passes == 1)
    loop.afterFirstPass = passStateOf(header, trace_, registers_);
  else if (header.leap && loop.passes == 2)
    loop.hasLeapt = leap(header, loop.afterFirstPass, waiting_[loop.header].threads, trace_, registers_);

  const uint64_t spent = cost() - loop.startCost;
  const bool isRepeating = loop.accesses.repeats >= 2 && spent > kRepeatingLoopSteps;
  const bool isShifting =
      loop.requests.repeats >= 2 && spent > (loop.countDoubts & kGuessed ? kRepeatingLoopSteps : kShiftingLoopSteps);
  const bool isTooLong = spent > kLoopSteps || isOutOfSteps();
  // Its last passes are about to come, and those are the ones that may leave an allocation.
  const bool isEnding = loop.hasLeapt && !trace_.allocations.empty();
  if (((isRepeating || isShifting) && !isEnding && (!loop.isPipeline || spent > kPipelineSteps)) || isTooLong ||
      (loop.hasUnknownExit && loop.passes >= kUnknownLoopPasses * (loop.isPipeline ? 2 : 1))) {
    summarise(loop, loop.accesses.repeats   ? LoopExtent::Repeated
                    : loop.requests.repeats ? LoopExtent::Shifted
                                            : LoopExtent::Cut);
    trace_.ranOutOfSteps |= isTooLong && extent_ == LoopExtent::Cut;
  }
  for (const auto &[slot, pattern] : llvm::zip(blocks_[loop.header].carried, loop.patterns))
    pattern = registers_[slot].pattern;
  return true;
}

void ControlFlow::noteSharedAccess(uint64_t request, uint64_t address) {
  for (ActiveLoop &loop : loops_) {
    loop.requests.signature = unknownFrom(loop.requests.signature, request);
    loop.accesses.signature = unknownFrom(loop.accesses.signature + address, request);
  }
}

} // namespace cudalint
