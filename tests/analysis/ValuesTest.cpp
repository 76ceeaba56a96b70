// Arithmetic on known and unknown values, for one thread and for a block.
#include "analysis/values/BlockValues.h"

#include <gmock/gmock.h>

#include <random>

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

TEST(UndefinedValues, CarryTheirReadThroughArithmetic) {
  UndefinedValues values;
  const ThreadValue read = values.readAt(7);
  EXPECT_EQ(values.partsOf(values.evaluate(FMul, 32, read, kUnknown)).site, 7U);
  EXPECT_TRUE(values.has(values.evaluate(Xor, 32, 5, read)));
  EXPECT_EQ(values.evaluate(Mul, 32, read, 0), 0U);
  for (const Operation mayHide : {And, Pick})
    EXPECT_FALSE(values.has(values.evaluate(mayHide, 32, read, kUnknown)));
}

TEST(UndefinedValues, BecomeKnownOnceEveryBitIsSet) {
  UndefinedValues values;
  const ThreadValue low = values.evaluate(Or, 32, values.evaluate(And, 32, values.readAt(0), ~ThreadValue{15}), 9);
  EXPECT_EQ(values.partsOf(low).undefined, ~uint64_t{15});
  EXPECT_EQ(values.evaluate(Or, 32, values.evaluate(And, 32, low, 15), 0x30), 0x39U);
}

/// Whatever the unwritten bits hold, a known result is the true one. A bit that is called undefined after they were
/// only moved and masked does change with them.
TEST(UndefinedValues, AgreeWithEveryContentOfTheUnwrittenBits) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  unsigned known = 0, undefined = 0;
  for (unsigned round = 0; round < 5000; ++round) {
    UndefinedValues values;
    ThreadValue value = values.readAt(0);
    std::array<ThreadValue, 4> real{0, kTrue, signExtend(random(), 32), signExtend(random(), 32)};
    for (unsigned step = 0; step < 4; ++step) {
      const Operation operation = std::array{And, And, Or, Xor, Shl, LShr, AShr, Add, Mul, URem}[random() % 10];
      const bool isShift = operation == Shl || operation == LShr || operation == AShr;
      const ThreadValue operand = isShift ? random() % 32 : signExtend(uint64_t{255} << random() % 32, 32);
      value = values.evaluate(operation, 32, value, operand);
      for (ThreadValue &each : real)
        each = evaluate(operation, 32, each, operand);
    }
    const ValueParts parts = values.partsOf(value);
    if (isKnown(value)) {
      ++known;
      ASSERT_THAT(real, testing::Each(value)) << round;
    } else if (parts.undefined && parts.use == UndefinedUse::Moved) {
      ++undefined;
      ASSERT_EQ(real[0] ^ real[1], parts.undefined) << round;
    }
  }
  EXPECT_GT(std::min(known, undefined), 200U);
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
