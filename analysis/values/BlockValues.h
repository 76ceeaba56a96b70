// Values across all threads of a block, stored so that most arithmetic costs one step instead of one a thread.
//
// A value is a base plus a pattern of per-thread differences. Patterns are interned, so adding a constant reuses the
// pattern, an operation that was done before is a look-up, and equal address patterns have equal ids.
#pragma once

#include "analysis/values/ThreadSet.h"
#include "analysis/values/UndefinedValues.h"
#include "core/KernelFacts.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/Allocator.h>

#include <deque>
#include <tuple>
#include <vector>

namespace cudalint {

/// A set of marks that travels with a value through all arithmetic. Most say which guessed inputs it depends on: the
/// grid's size, or a parameter that the launch does not fix.
using Taint = Guesses;
constexpr Taint kFromBlockIndex = 1; ///< Not a guess: it says whether the last block is worth running.
constexpr Taint kFromOrdering = 2;   ///< Not a guess: the result of `<` or one of its kin.
constexpr Taint kInexact = 4;        ///< Not a guess: threads that look different may hold the same value.
/// These two only leave gaps. The first marks a pointer argument that might be null, unaligned or equal to another. The
/// second marks what a loop carried when it was stopped because its accesses seemed to repeat.
constexpr Taint kFromPointer = Taint{1} << 30, kFromStoppedLoop = Taint{1} << 31;
/// Not a guess: each thread loaded it from its own element of global memory, and has not shared it since.
constexpr Taint kFromOwnElement = Taint{1} << 29;
/// A guess: data was given the largest value that the kernel's own test or clamp lets through.
constexpr Taint kChosenData = Taint{1} << 28;
constexpr Taint kGuessed =
    ~(kFromBlockIndex | kFromOrdering | kInexact | kFromPointer | kFromStoppedLoop | kFromOwnElement);
static_assert(!(~kGuessed & (kGuessedGrid | guessOfParameter(0) | guessOfParameter(99))));

using PatternId = uint32_t;
using ThreadSetId = uint32_t;

struct BlockValue {
  ThreadValue base = 0;  ///< The value in thread 0.
  PatternId pattern = 0; ///< 0 when every thread holds the same.
  Taint taint = 0;

  bool isUniform() const { return pattern == 0; }
  bool sameAs(const BlockValue &other) const { return base == other.base && pattern == other.pattern; }
  BlockValue plus(uint64_t constant) const { return {base + constant, pattern, taint}; }
};

/// The threads in which a condition holds, and those in which it is unknown.
struct Truth {
  ThreadSet holds;
  ThreadSet unknown;
};

class BlockValues {
public:
  explicit BlockValues(unsigned threadCount);

  unsigned threadCount() const { return threadCount_; }
  ThreadValue inThread(BlockValue value, unsigned thread) const {
    return value.base + patterns_[value.pattern].deltas[thread];
  }

  template <typename ValueOf> BlockValue build(ValueOf valueOf, Taint taint = 0) {
    for (unsigned thread = 0; thread < threadCount_; ++thread)
      scratch_[thread] = valueOf(thread);
    return internScratch(taint);
  }

  BlockValue apply(Operation operation, unsigned width, BlockValue a, BlockValue b);
  BlockValue select(BlockValue condition, BlockValue ifTrue, BlockValue ifFalse);
  /// `incoming` in `threads`, and `existing` elsewhere.
  BlockValue merge(const ThreadSet &threads, BlockValue incoming, BlockValue existing);
  /// The same, but the threads in `either` may hold either one. Those that differ in `choice` may differ in which.
  BlockValue merge(const ThreadSet &threads, const ThreadSet &either, BlockValue choice, BlockValue incoming,
                   BlockValue existing);
  /// The same value, less any claim that it is undefined. No error may rest on one that a guess let through.
  BlockValue settle(BlockValue value);
  /// A new unknown that is the same in the threads where `like` is the same.
  BlockValue forget(BlockValue like);
  BlockValue freshUniform() { return {unknownFrom(++fresh_, 0)}; }
  BlockValue freshInEachThread() { return forget(threadRank_); }
  BlockValue threadRank() const { return threadRank_; }

  const Truth &truthOf(BlockValue condition);
  /// In all threads of the block.
  bool staysWithin(BlockValue value, int64_t least, int64_t most) const;
  bool isKnownIn(BlockValue value, const ThreadSet &threads) const;
  /// Whether the threads of each warp differ by at most `limit`.
  bool isCloseInEachWarp(BlockValue value, const ThreadSet &threads, uint64_t limit) const;

  UndefinedValues &undefined() { return undefined_; }

  ThreadSetId intern(const ThreadSet &threads);
  const ThreadSet &threadSet(ThreadSetId id) const { return threadSets_[id]; }

  /// The per-thread computations so far, which is what the simulator's budget counts.
  uint64_t work() const { return work_; }

private:
  struct Pattern {
    const uint64_t *deltas;
    int64_t least, most;
    bool cannotOverflow() const { return least > -kKnownLimit / 4 && most < kKnownLimit / 4; }
  };
  using Key = std::tuple<uint64_t, uint64_t, uint64_t, uint32_t>;

  BlockValue internScratch(Taint taint);
  template <typename Make> BlockValue remembered(uint32_t kind, BlockValue a, BlockValue b, Make make);
  bool needsNoWrapping(BlockValue value, unsigned width) const;
  std::optional<BlockValue> applyLinear(Operation operation, unsigned width, BlockValue a, BlockValue b);
  std::optional<BlockValue> compareRanges(Operation operation, BlockValue a, BlockValue b);

  unsigned threadCount_;
  llvm::BumpPtrAllocator arena_;
  std::vector<Pattern> patterns_;
  llvm::DenseMap<uint64_t, PatternId> patternsByHash_;
  llvm::DenseMap<Key, BlockValue> results_;
  std::vector<uint64_t> scratch_;
  std::deque<ThreadSet> threadSets_;
  llvm::DenseMap<uint64_t, ThreadSetId> threadSetsByHash_;
  ThreadSetId lastThreadSet_ = 0;
  std::deque<Truth> truths_;
  llvm::DenseMap<std::pair<uint64_t, PatternId>, const Truth *> truthsByValue_;
  UndefinedValues undefined_;
  BlockValue threadRank_;
  uint64_t fresh_ = 0;
  uint64_t work_ = 0;
};

} // namespace cudalint
