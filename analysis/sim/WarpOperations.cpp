#include "analysis/sim/WarpOperations.h"

namespace cudalint {
namespace {

unsigned sourceLane(ShuffleMode mode, int lane, int selector, ThreadValue control) {
  const int segment = static_cast<int>(control >> 8) & 31;
  const int limit = (lane & segment) | (static_cast<int>(control) & 31 & ~segment);
  switch (mode) {
  case ShuffleMode::Up: return lane - selector >= limit ? lane - selector : lane;
  case ShuffleMode::Down: return lane + selector <= limit ? lane + selector : lane;
  case ShuffleMode::Butterfly: return (lane ^ selector) <= limit ? lane ^ selector : lane;
  case ShuffleMode::Index: break;
  }
  const int source = (lane & segment) | (selector & ~segment);
  return source <= limit ? source : lane;
}

ThreadValue maskOf(const BlockValues &values, const Participants &participants, unsigned thread) {
  return participants.mask ? values.inThread(*participants.mask, thread) : kTrue;
}

} // namespace

BlockValue shuffle(BlockValues &values, ShuffleMode mode, BlockValue value, BlockValue selector, BlockValue control,
                   const Participants &participants) {
  if (value.isUniform())
    return value;
  const ThreadValue unknown = values.freshUniform().base;
  return values.build(
      [&](unsigned thread) {
        const unsigned lane = thread % kWarpSize;
        const ThreadValue select = values.inThread(selector, thread);
        if (!isKnown(select) || !isKnown(values.inThread(control, thread)))
          return unknownFrom(unknown + select, mode == ShuffleMode::Index ? thread - lane : thread);
        const unsigned source =
            thread - lane +
            sourceLane(mode, static_cast<int>(lane), static_cast<int>(select & 31), values.inThread(control, thread));
        const ThreadValue mask = maskOf(values, participants, thread);
        const bool takesPart = participants.active.has(source) && (!isKnown(mask) || (mask >> source % kWarpSize & 1));
        return takesPart || source == thread ? values.inThread(value, source) : unknownFrom(unknown, thread);
      },
      ((value.taint | selector.taint | control.taint | participants.mask.value_or(BlockValue()).taint) &
       ~kFromOwnElement) |
          kInexact);
}

BlockValue vote(BlockValues &values, VoteMode mode, unsigned groupSize, BlockValue value,
                const Participants &participants) {
  const ThreadValue unknown = values.freshUniform().base;
  bool isInexact = false;
  const auto reduce = [&](unsigned first, ThreadValue mask) -> ThreadValue {
    if (!isKnown(mask))
      return unknownFrom(unknown + mask, first);
    uint32_t ballot = 0;
    unsigned yes = 0;
    unsigned no = 0;
    bool isOpen = mode == VoteMode::Other;
    for (unsigned thread = first; thread < std::min(first + groupSize, values.threadCount()); ++thread) {
      const ThreadValue own = mode == VoteMode::ActiveMask ? kTrue : values.inThread(value, thread);
      if (!(mask >> thread % kWarpSize & 1) || (!participants.mask && !participants.active.has(thread)))
        continue;
      // A lane that is named and absent may have exited, or may cast its vote in another branch.
      if (!isKnown(own) || !participants.certain.has(thread)) {
        isOpen = true;
        continue;
      }
      ++(own ? yes : no);
      ballot |= (own ? 1U : 0U) << (thread % kWarpSize);
    }
    if (mode == VoteMode::Any && yes > 0)
      return kTrue;
    if (mode == VoteMode::All && no > 0)
      return 0;
    isInexact |= isOpen;
    if (isOpen)
      return unknownFrom(unknown + mask, first);
    return mode == VoteMode::Any     ? 0
           : mode == VoteMode::All   ? kTrue
           : mode == VoteMode::Count ? yes
                                     : signExtend(ballot, 32);
  };
  ThreadValue result = 0;
  // Which lanes are active together is up to the GPU.
  const Taint taint =
      value.taint | participants.mask.value_or(BlockValue()).taint | (mode == VoteMode::ActiveMask ? kInexact : 0);
  BlockValue votes = values.build(
      [&](unsigned thread) {
        const ThreadValue mask = maskOf(values, participants, thread);
        if (thread % groupSize == 0 || mask != maskOf(values, participants, thread - 1))
          result = reduce(thread - thread % groupSize, mask);
        return result;
      },
      taint & ~kFromOwnElement);
  // Two groups with unknown votes may well agree.
  votes.taint |= isInexact ? kInexact : 0;
  return votes;
}

} // namespace cudalint
