#include "validation/Judge.h"
#include "validation/Statistics.h"
#include "validation/Tolerance.h"

#include <gmock/gmock.h>

#include <random>

namespace cudalint {
namespace {

using testing::HasSubstr;

/// Noise of 1%, and one sample in twenty that something else slows down.
Timing noisyTiming(double speedup, unsigned pairs, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution noise(1.0, 0.01);
  const auto sample = [&](double time) { return time * noise(random) * (random() % 20 ? 1 : 3); };
  std::vector<TimedPair> samples(pairs);
  for (TimedPair &pair : samples)
    pair = {sample(100 * speedup), sample(100)};
  return summarize(samples);
}

unsigned timesIn100(double speedup, Verdict verdict) {
  unsigned times = 0;
  for (unsigned seed = 0; seed < 100; ++seed)
    times += verdictOf(noisyTiming(speedup, 200, seed)) == verdict ? 1 : 0;
  return times;
}

TEST(Statistics, ResolvesTwoPercent) {
  EXPECT_EQ(timesIn100(1.02, Verdict::Confirmed), 100U);
  EXPECT_EQ(timesIn100(0.98, Verdict::Slower), 100U);
  EXPECT_EQ(timesIn100(1.00, Verdict::NoGain), 100U);
}

TEST(Statistics, IntervalCoversTheTruth) {
  unsigned misses = 0;
  for (unsigned seed = 0; seed < 1000; ++seed)
    if (const Timing timing = noisyTiming(1.5, 30, seed); timing.low > 1.5 || timing.high < 1.5)
      ++misses;
  EXPECT_LE(misses, 20U);
}

TEST(Statistics, GivesNoVerdictOnTooLittle) {
  EXPECT_EQ(verdictOf(noisyTiming(2, kFewestPairs - 1, 0)), Verdict::NotValidated);
  EXPECT_EQ(verdictOf({100, 100, 1, 0.9, 1.1, 50}), Verdict::NotValidated);
  EXPECT_EQ(verdictOf({1.05, 1, 1.05, 1.04, 1.06, 50}), Verdict::NoGain);
  EXPECT_FALSE(isSettled({100, 100, 1, 0.99, 1.01, 500}));
  EXPECT_TRUE(isSettled({100, 100, 1, 0.999, 1.001, 500}));
}

template <typename Value> std::vector<Value> filled(const BufferPlan &buffer, uint64_t seed) {
  std::vector<Value> values(4096);
  fillRandomly(buffer, seed, {reinterpret_cast<char *>(values.data()), values.size() * sizeof(Value)});
  return values;
}

TEST(RandomData, StaysInRangeAndFollowsItsSeed) {
  const BufferPlan reals{.stride = 4, .fields = {{0, Scalar::F32}}};
  EXPECT_THAT(filled<float>(reals, 1), testing::Each(testing::AllOf(testing::Gt(0), testing::Le(1))));
  EXPECT_EQ(filled<float>(reals, 1), filled<float>(reals, 1));
  EXPECT_NE(filled<float>(reals, 1), filled<float>(reals, 2));
  const auto indices =
      filled<int>({.stride = 4, .fields = {{0, Scalar::I32}}, .leastInteger = -1, .mostInteger = 2}, 1);
  EXPECT_EQ(std::set(indices.begin(), indices.end()), (std::set{-1, 0, 1, 2}));
}

TEST(RandomData, BitsAreFiniteInEveryFormat) {
  for (const uint64_t bits : filled<uint64_t>({}, 1))
    for (const Scalar type : {Scalar::F16, Scalar::BF16, Scalar::F32, Scalar::F64})
      ASSERT_THAT(decode(type, bits), testing::AllOf(testing::Gt(0), testing::Lt(2)));
  EXPECT_EQ(decode(Scalar::F16, encode(Scalar::F16, -0.375)), -0.375);
}

struct Outputs : testing::Test {
  Difference between(float expected, float actual) const {
    const std::array<float, 2> a{1, expected}, b{1, actual};
    Difference difference;
    difference.add(plan.buffers[0], 0, {reinterpret_cast<const char *>(a.data()), sizeof a},
                   {reinterpret_cast<const char *>(b.data()), sizeof b});
    return difference;
  }

  LaunchPlan plan{.buffers = {{.name = "sums", .stride = 4, .fields = {{0, Scalar::F32}}}}};
  Tolerance tolerance{plan};
};

TEST_F(Outputs, MustBeIdenticalWhenTheOriginalRepeatsItself) {
  tolerance.learn(between(2, 2));
  EXPECT_EQ(tolerance.judge(between(2, 2)).match, Match::Same);
  EXPECT_EQ(tolerance.judge(between(0, -0.0F)).match, Match::Different);
  EXPECT_THAT(tolerance.judge(between(2, 2.000001F)).text, HasSubstr("'sums' differs from byte 4"));
}

TEST_F(Outputs, MayDifferAboutAsMuchAsTheOriginalDoes) {
  tolerance.learn(between(2, 2.0001F));
  EXPECT_THAT(tolerance.judge(between(2, 2.0002F)).text, HasSubstr("within a tolerance of 2.0e-04"));
  EXPECT_EQ(tolerance.judge(between(2, 2.01F)).match, Match::Different);
  EXPECT_EQ(tolerance.judge(between(2, NAN)).match, Match::Different);
}

TEST_F(Outputs, OfARaceProveNothing) {
  tolerance.learn(between(2, 3));
  EXPECT_EQ(tolerance.judge(between(2, 2)).match, Match::Unstable);
}

TrialResult finished(double speedup, bool changesMemory = true) {
  return {.stage = Stage::Done,
          .comparison = {.changesMemory = changesMemory},
          .timing = Timing{100 * speedup, 100, speedup, speedup - 0.001, speedup + 0.001, 100}};
}

TEST(Judge, BlamesAFaultOnTheVersionThatHadIt) {
  EXPECT_EQ(judgeFix({.stage = Stage::Original, .failure = "faults"}).verdict, Verdict::NotValidated);
  EXPECT_EQ(judgeFix({.stage = Stage::Changed, .failure = "faults"}).verdict, Verdict::FixDiffers);
}

TEST(Judge, ConfirmsARefusalOnlyIfTheLaunchItselfFails) {
  const auto verdictOf = [](Stage stage, const char *failure) { return judgeRefusal({stage, failure}).verdict; };
  EXPECT_EQ(verdictOf(Stage::Original, "fails in cuLaunchKernel: invalid argument"), Verdict::Confirmed);
  EXPECT_EQ(verdictOf(Stage::Original, "faults: an illegal memory access was encountered"), Verdict::NotValidated);
  EXPECT_EQ(verdictOf(Stage::Done, ""), Verdict::NotValidated);
}

TEST(Judge, EqualRunsDoNotRefuteARace) {
  EXPECT_EQ(judgeRepetition({.stage = Stage::Done}, false).verdict, Verdict::NotValidated);
  EXPECT_EQ(judgeRepetition({.stage = Stage::Done, .comparison = {Match::Unstable}}, false).verdict,
            Verdict::Confirmed);
}

TEST(Judge, ConfirmsNothingWhenTheKernelWroteNothing) {
  EXPECT_EQ(judgeFix(finished(2)).verdict, Verdict::Confirmed);
  EXPECT_THAT(judgeFix(finished(2, false)).reason, HasSubstr("wrote nothing"));
}

TEST(Judge, SaysWhenTheLaunchIsTooSmall) {
  TrialResult result = finished(1);
  result.isSmall = true;
  result.fullTiming = finished(1.5).timing;
  EXPECT_EQ(judgeFix(result).verdict, Verdict::NoGain);
  EXPECT_THAT(judgeFix(result).reason, HasSubstr("is too small"));
}

TEST(Judge, RefutesAnIdleKernelThatChangesMemory) {
  EXPECT_EQ(judgeIdleKernel(finished(1, false)).verdict, Verdict::Confirmed);
  EXPECT_THAT(judgeIdleKernel(finished(1, true)).reason, HasSubstr("the finding is wrong"));
}

TEST(Judge, ConfirmsAFaultOnlyAtItsLineAndIfTheFixEndsIt) {
  EXPECT_EQ(judgeFault("racecheck", {2, true}, Sighting{0, false}).verdict, Verdict::Confirmed);
  EXPECT_EQ(judgeFault("racecheck", {2, true}, Sighting{1, true}).verdict, Verdict::NotValidated);
  EXPECT_EQ(judgeFault("racecheck", {2, false}, std::nullopt).verdict, Verdict::NotValidated);
}

} // namespace
} // namespace cudalint
