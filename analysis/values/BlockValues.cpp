#include "analysis/values/BlockValues.h"

#include <llvm/Support/xxhash.h>

#include <algorithm>

namespace cudalint {
namespace {

using enum Operation;

/// Kinds of remembered result that are not an `Operation` at some width.
constexpr uint32_t kLinear = 1U << 16;
constexpr uint32_t kSettle = 2U << 16;
constexpr uint32_t kMerge = 3U << 16;

/// Halved, because a DenseMap reserves the two largest keys.
template <typename Word> uint64_t hashOf(llvm::ArrayRef<Word> words) {
  return llvm::xxh3_64bits({reinterpret_cast<const uint8_t *>(words.data()), words.size() * sizeof(Word)}) >> 1;
}

ThreadValue eitherOf(ThreadValue a, ThreadValue b, uint64_t choice) {
  if (a == b)
    return a;
  return unknownFrom(unknownFrom(a, b), choice);
}

} // namespace

BlockValues::BlockValues(unsigned threadCount) : threadCount_(threadCount), scratch_(threadCount) {
  internScratch(0);
  threadRank_ = build([](unsigned thread) { return thread; });
  threadSets_.emplace_back();
  threadSetsByHash_[hashOf<uint32_t>(threadSets_[0].words())] = 0;
}

BlockValue BlockValues::internScratch(Taint taint) {
  work_ += threadCount_;
  const ThreadValue base = scratch_[0];
  for (uint64_t &value : scratch_)
    value -= base;
  const auto [entry, isNew] = patternsByHash_.try_emplace(hashOf<uint64_t>(scratch_), patterns_.size());
  if (isNew) {
    auto *deltas = arena_.Allocate<uint64_t>(threadCount_);
    Pattern pattern{deltas, 0, 0};
    for (unsigned thread = 0; thread < threadCount_; ++thread) {
      deltas[thread] = scratch_[thread];
      pattern.least = std::min(pattern.least, static_cast<int64_t>(deltas[thread]));
      pattern.most = std::max(pattern.most, static_cast<int64_t>(deltas[thread]));
    }
    patterns_.push_back(pattern);
  }
  return {base, entry->second, taint};
}

template <typename Make> BlockValue BlockValues::remembered(uint32_t kind, BlockValue a, BlockValue b, Make make) {
  const auto [entry, isNew] = results_.try_emplace(Key{a.base, b.base, uint64_t{a.pattern} << 32 | b.pattern, kind});
  if (isNew)
    entry->second = make();
  return {entry->second.base, entry->second.pattern, a.taint | b.taint};
}

bool BlockValues::staysWithin(BlockValue value, int64_t least, int64_t most) const {
  const Pattern &pattern = patterns_[value.pattern];
  const auto base = static_cast<int64_t>(value.base);
  return isKnown(value.base) && pattern.cannotOverflow() && base + pattern.least >= least &&
         base + pattern.most <= most;
}

bool BlockValues::needsNoWrapping(BlockValue value, unsigned width) const {
  const int64_t limit = width < 48 ? int64_t{1} << (width - 1) : kKnownLimit;
  return isKnown(value.base) ? staysWithin(value, -limit, limit - 1) : patterns_[value.pattern].cannotOverflow();
}

std::optional<BlockValue> BlockValues::applyLinear(Operation operation, unsigned width, BlockValue a, BlockValue b) {
  if (operation == Mul && a.isUniform())
    std::swap(a, b);
  if (!patterns_[a.pattern].cannotOverflow() || !patterns_[b.pattern].cannotOverflow() || undefined_.has(a.base) ||
      undefined_.has(b.base))
    return std::nullopt;
  const auto combine = [&](BlockValue right, auto op) {
    const BlockValue left{0, a.pattern};
    return remembered(kLinear | static_cast<uint32_t>(operation), left, right,
                      [&] {
                        return build(
                            [&](unsigned thread) { return op(inThread(left, thread), inThread(right, thread)); });
                      })
        .pattern;
  };
  BlockValue result{a.base, a.pattern, a.taint | b.taint};
  switch (operation) {
  case Add:
    result.base += b.base;
    result.pattern = a.isUniform() || b.isUniform() ? a.pattern | b.pattern : combine({0, b.pattern}, std::plus{});
    break;
  case Sub:
    result.base -= b.base;
    result.pattern = b.isUniform() ? a.pattern : combine({0, b.pattern}, std::minus{});
    break;
  case Shl:
  case Mul: {
    const uint64_t factor = operation == Mul ? b.base : uint64_t{1} << (b.base % 64);
    if (!b.isUniform() || !isKnown(b.base) || (operation == Shl && b.base >= 32))
      return std::nullopt;
    result.base *= factor;
    result.pattern = combine({factor}, std::multiplies{});
    if (isKnown(a.base) && !isKnown(result.base))
      return std::nullopt;
    break;
  }
  case Truncate:
    if (width < 16)
      return std::nullopt;
    break;
  case ZeroExtend: return !isKnown(a.base) || staysWithin(a, 0, kKnownLimit) ? std::optional(result) : std::nullopt;
  default: return std::nullopt;
  }
  return needsNoWrapping(result, width) ? std::optional(result) : std::nullopt;
}

/// Settles a bounds test from the ranges of its operands, without visiting the threads.
std::optional<BlockValue> BlockValues::compareRanges(Operation operation, BlockValue a, BlockValue b) {
  const std::optional<BlockValue> gap = applyLinear(Sub, 64, a, b);
  if (!gap)
    return std::nullopt;
  // An unknown bound is taken to cut between blocks, so it does not scatter the lanes as a test on data would.
  if (!isKnown(gap->base))
    return BlockValue{unknownFrom(gap->base, gap->pattern), 0, gap->taint};
  const bool isSigned = operation == SLt || operation == SLe;
  if (!isSigned && !(staysWithin(a, 0, kKnownLimit) && staysWithin(b, 0, kKnownLimit)))
    return std::nullopt;
  const int64_t lastTrue = operation == SLt || operation == ULt ? -1 : 0;
  if (staysWithin(*gap, -kKnownLimit, lastTrue))
    return BlockValue{kTrue, 0, gap->taint};
  if (staysWithin(*gap, lastTrue + 1, kKnownLimit))
    return BlockValue{0, 0, gap->taint};
  return std::nullopt;
}

BlockValue BlockValues::apply(Operation operation, unsigned width, BlockValue a, BlockValue b) {
  if (a.isUniform() && b.isUniform())
    return {undefined_.empty() ? evaluate(operation, width, a.base, b.base)
                               : undefined_.evaluate(operation, width, a.base, b.base),
            0, a.taint | b.taint};
  if (const std::optional<BlockValue> result =
          isOrdering(operation) ? compareRanges(operation, a, b) : applyLinear(operation, width, a, b))
    return *result;
  return remembered(static_cast<uint32_t>(operation) << 8 | width, a, b, [&] {
    evaluateEach(operation, width, {a.base, patterns_[a.pattern].deltas}, {b.base, patterns_[b.pattern].deltas},
                 scratch_);
    for (unsigned thread = 0; !undefined_.empty() && thread < threadCount_; ++thread)
      if (undefined_.has(inThread(a, thread)) || undefined_.has(inThread(b, thread)))
        scratch_[thread] = undefined_.evaluate(operation, width, inThread(a, thread), inThread(b, thread));
    return internScratch(0);
  });
}

BlockValue BlockValues::select(BlockValue condition, BlockValue ifTrue, BlockValue ifFalse) {
  const Truth &truth = truthOf(condition);
  BlockValue result;
  if (!truth.unknown.any())
    result = condition.isUniform() ? (condition.base ? ifTrue : ifFalse) : merge(truth.holds, ifTrue, ifFalse);
  else
    result = build(
        [&](unsigned thread) {
          const ThreadValue choice = inThread(condition, thread);
          if (isKnown(choice))
            return inThread(choice ? ifTrue : ifFalse, thread);
          return eitherOf(inThread(ifTrue, thread), inThread(ifFalse, thread), choice);
        },
        ifTrue.taint | ifFalse.taint);
  result.taint |= condition.taint & ~kFromOrdering;
  return condition.taint & kGuessed ? settle(result) : result;
}

BlockValue BlockValues::merge(const ThreadSet &threads, BlockValue incoming, BlockValue existing) {
  if (incoming.sameAs(existing))
    return {incoming.base, incoming.pattern, incoming.taint | existing.taint};
  return remembered(kMerge + intern(threads), incoming, existing, [&] {
    return build([&](unsigned thread) { return inThread(threads.has(thread) ? incoming : existing, thread); });
  });
}

BlockValue BlockValues::merge(const ThreadSet &threads, const ThreadSet &either, BlockValue choice, BlockValue incoming,
                              BlockValue existing) {
  if (!either.any() || incoming.sameAs(existing))
    return merge(threads, incoming, existing);
  return build(
      [&](unsigned thread) {
        if (either.has(thread))
          return eitherOf(inThread(incoming, thread), inThread(existing, thread), inThread(choice, thread));
        return inThread(threads.has(thread) ? incoming : existing, thread);
      },
      incoming.taint | existing.taint | kInexact);
}

BlockValue BlockValues::settle(BlockValue value) {
  if (undefined_.empty() || value.isUniform())
    return {undefined_.settle(value.base), value.pattern, value.taint};
  return remembered(kSettle, value, {},
                    [&] { return build([&](unsigned thread) { return undefined_.settle(inThread(value, thread)); }); });
}

BlockValue BlockValues::forget(BlockValue like) {
  const uint64_t seed = ++fresh_;
  if (like.isUniform())
    return {unknownFrom(seed, 0), 0, like.taint | kInexact};
  const BlockValue classes{0, like.pattern};
  const BlockValue scattered = apply(Pick, 64, classes, {});
  return {unknownFrom(seed, 0) + (scattered.base >> 2), scattered.pattern, like.taint | kInexact};
}

const Truth &BlockValues::truthOf(BlockValue condition) {
  if (condition.isUniform() && !isKnown(condition.base))
    condition.base = unknownFrom(0, 0);
  const Truth *&known = truthsByValue_[{condition.base, condition.pattern}];
  if (!known) {
    work_ += threadCount_;
    Truth &truth = truths_.emplace_back();
    for (unsigned thread = 0; thread < threadCount_; ++thread)
      if (const ThreadValue value = inThread(condition, thread))
        (isKnown(value) ? truth.holds : truth.unknown).set(thread);
    known = &truth;
  }
  return *known;
}

bool BlockValues::isKnownIn(BlockValue value, const ThreadSet &threads) const {
  if (patterns_[value.pattern].cannotOverflow())
    return isKnown(value.base);
  bool known = true;
  threads.forEach([&](unsigned thread) { known &= isKnown(inThread(value, thread)); });
  return known;
}

bool BlockValues::isCloseInEachWarp(BlockValue value, const ThreadSet &threads, uint64_t limit) const {
  const Pattern &pattern = patterns_[value.pattern];
  if (pattern.cannotOverflow() && static_cast<uint64_t>(pattern.most - pattern.least) <= limit)
    return true;
  bool close = true;
  for (unsigned warp = 0; close && warp * kWarpSize < threadCount_; ++warp) {
    const unsigned first = warp * kWarpSize + std::countr_zero(threads.warp(warp));
    threads.forEachInWarp(
        warp, [&](unsigned thread) { close &= pattern.deltas[thread] - pattern.deltas[first] + limit <= 2 * limit; });
  }
  return close;
}

ThreadSetId BlockValues::intern(const ThreadSet &threads) {
  if (threadSets_[lastThreadSet_] == threads)
    return lastThreadSet_;
  const auto [entry, isNew] = threadSetsByHash_.try_emplace(hashOf<uint32_t>(threads.words()), threadSets_.size());
  if (isNew)
    threadSets_.push_back(threads);
  return lastThreadSet_ = entry->second;
}

} // namespace cudalint
