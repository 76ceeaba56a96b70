// Arithmetic on known and unknown values, for one thread and for a block.
#include "analysis/values/BlockValues.h"

#include <gmock/gmock.h>

namespace cudalint::test {
namespace {

using enum Operation;

constexpr ThreadValue kUnknown = unknownFrom(1, 2);

TEST(ThreadValues, WrapAtTheirWidth) {
  EXPECT_EQ(evaluate(Add, 8, 127, 1), static_cast<ThreadValue>(-128));
  EXPECT_EQ(evaluate(ULt, 32, 1, static_cast<ThreadValue>(-1)), kTrue);
  EXPECT_EQ(evaluate(SLt, 32, 1, static_cast<ThreadValue>(-1)), 0U);
  EXPECT_FALSE(isKnown(evaluate(UDiv, 32, 1, 0)));
}

TEST(ThreadValues, KeepTheDistanceBetweenUnknowns) {
  const ThreadValue scaled = evaluate(Mul, 64, evaluate(Add, 64, kUnknown, 3), 4);
  EXPECT_FALSE(isKnown(scaled));
  EXPECT_EQ(evaluate(Sub, 64, scaled, evaluate(Shl, 64, kUnknown, 2)), 12U);
  EXPECT_EQ(evaluate(SLt, 32, kUnknown, kUnknown + 1), kTrue);
  EXPECT_EQ(evaluate(And, 32, kUnknown, 0), 0U);
}

TEST(ThreadValues, CarryAnUndefinedReadThroughArithmetic) {
  EXPECT_EQ(siteOfUndefined(evaluate(FMul, 32, undefinedAt(7), kUnknown)), 7U);
  EXPECT_TRUE(isUndefined(evaluate(Xor, 32, 5, undefinedAt(7))));
  EXPECT_EQ(evaluate(Mul, 32, undefinedAt(7), 0), 0U);
}

TEST(BlockValues, ShareAPatternBetweenValuesThatDifferByAConstant) {
  BlockValues values(64);
  const BlockValue scaled = values.apply(Mul, 32, values.threadRank(), {4});
  const uint64_t work = values.work();
  const BlockValue moved = values.apply(Add, 32, scaled, {100});
  EXPECT_EQ(moved.pattern, scaled.pattern);
  EXPECT_EQ(values.inThread(moved, 63), 352U);
  EXPECT_EQ(values.work(), work);
}

TEST(BlockValues, TellWhereAConditionHoldsAndWhereItIsUnknown) {
  BlockValues values(64);
  EXPECT_EQ(values.truthOf(values.apply(SLt, 32, values.threadRank(), {10})).holds, ThreadSet::firstThreads(10));
  EXPECT_EQ(values.truthOf(values.freshInEachThread()).unknown.count(), 64U);
}

TEST(BlockValues, PassOnTheGuessesOfTheirOperands) {
  BlockValues values(32);
  const BlockValue guessed{1024, 0, guessOfParameter(2)};
  EXPECT_EQ(values.apply(URem, 32, values.threadRank(), guessed).taint & kGuessed, guessOfParameter(2));
  EXPECT_EQ(values.select(guessed, {1}, {2}).taint & kGuessed, guessOfParameter(2));
}

} // namespace
} // namespace cudalint::test
