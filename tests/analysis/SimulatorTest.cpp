// What the simulator records of short kernels.
#include "analysis/sim/ControlFlow.h"
#include "tests/support/TestKernel.h"

#include <gmock/gmock.h>

namespace cudalint::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

/// Volatile, so that the compiler keeps every access.
const std::string kBuffer = "__shared__ volatile int s[4096]; ";

TEST(Simulator, NumbersThreadsAlongXThenYThenZ) {
  const TestKernel kernel(kBuffer + "s[t + 10 * threadIdx.y + 100 * threadIdx.z] = 1;", {.block = Dim3{4, 3, 2}});
  EXPECT_THAT(kernel.offsetsOf(23), ElementsAre(4 * 123));
}

TEST(Simulator, BringsThreadsTogetherAfterABranch) {
  const TestKernel kernel(kBuffer + "if (t < 10) s[0] = 1; else s[1] = 1; s[2] = 1;");
  std::vector<unsigned> counts;
  for (const Event *event : kernel.sharedAccesses())
    counts.push_back(kernel.trace->threadsOf(*event).count());
  EXPECT_THAT(counts, ElementsAre(10, 54, 64));
}

TEST(Simulator, RunsEachThreadsOwnNumberOfPasses) {
  const TestKernel kernel(kBuffer + "for (int i = t; i < 130; i += 64) s[i] = 1;");
  EXPECT_THAT(kernel.offsetsOf(1), ElementsAre(4, 260, 516));
  EXPECT_THAT(kernel.offsetsOf(2), ElementsAre(8, 264));
}

TEST(Simulator, TakesBothWaysOnDataWithNoThreadCertain) {
  const TestKernel kernel(kBuffer + "if (in[t] > 0) s[t] = 1; s[64 + t] = 1;");
  const Event &guarded = *kernel.sharedAccesses().at(0), &after = *kernel.sharedAccesses().at(1);
  EXPECT_EQ(kernel.trace->threadsOf(guarded).count(), 64U);
  EXPECT_FALSE(kernel.trace->values.threadSet(guarded.certain).any());
  EXPECT_TRUE(guarded.context.isScattered);
  EXPECT_EQ(after.certain, after.threads);
}

TEST(Simulator, SaysHowMuchOfAnAddressIsKnown) {
  const TestKernel kernel(kBuffer + "s[t] = 1; s[in[0] + t] = 1; s[in[t]] = 1;");
  std::vector<Precision> precisions;
  for (const Event *event : kernel.sharedAccesses())
    precisions.push_back(event->precision);
  EXPECT_THAT(precisions, ElementsAre(Precision::Exact, Precision::Relative, Precision::Unknown));
}

TEST(Simulator, MarksWhatRestsOnAGuessedArgument) {
  const std::string body = kBuffer + "s[n + t] = 1; if (t < n) s[t] = 1;";
  const TestKernel guessed(body);
  EXPECT_EQ(guessed.sharedAccesses().at(0)->guesses(), guessOfParameter(2));
  EXPECT_EQ(guessed.sharedAccesses().at(1)->guesses(), 0U);
  EXPECT_EQ(guessed.sharedAccesses().at(1)->context.guessedLarge, guessOfParameter(2));
  const TestKernel known(body, launchWith(5));
  EXPECT_THAT(known.offsetsOf(6), ElementsAre(44));
  EXPECT_EQ(known.trace->steeredBy & kGuessed, 0U);
}

TEST(Simulator, FollowsIndicesThroughSharedAndLocalMemory) {
  const TestKernel kernel(kBuffer + "__shared__ int index[64]; index[t] = 63 - t; __syncthreads();"
                                    "int local[2] = {index[t ^ 1], 7}; s[local[t % 2]] = 1;");
  EXPECT_EQ(kernel.offsetsOf(2).back(), 4 * 60);
  EXPECT_EQ(kernel.offsetsOf(3).back(), 4 * 7);
}

TEST(Simulator, ComputesShufflesAndVotes) {
  const TestKernel kernel(kBuffer + "s[__shfl_xor_sync(~0u, t, 1)] = 1; s[__popc(__ballot_sync(~0u, t < 40))] = 1;");
  EXPECT_THAT(kernel.offsetsOf(33), ElementsAre(4 * 32, 4 * 8));
  EXPECT_THAT(kernel.events(EventKind::WarpSync), SizeIs(2));
}

TEST(Simulator, KeepsVotesAndShufflesWithinTheirMasks) {
  const std::string half = kBuffer + "const unsigned half = 0xffffu << (t & 16);";
  EXPECT_THAT(
      TestKernel(half + "s[__popc(__ballot_sync(half, t < 20))] = 1; s[__all_sync(half, t < 16)] = 1;").offsetsOf(17),
      ElementsAre(4 * 4, 0));
  const auto precisionOf = [&](const std::string &index) {
    return TestKernel(half + "if (t < 24) s[" + index + "] = 1;").sharedAccesses().at(0)->precision;
  };
  EXPECT_EQ(precisionOf("__shfl_xor_sync(half, t, 1)"), Precision::Exact);
  EXPECT_EQ(precisionOf("__shfl_sync(half, t, 0)"), Precision::Unknown);
  EXPECT_EQ(precisionOf("__shfl_down_sync(~0u, t, 1)"), Precision::Unknown);
}

TEST(Simulator, LetsLanesDifferInWhatTheirOwnDataPicks) {
  const auto precisionAfter = [](const std::string &pick) {
    return TestKernel(kBuffer + "int i = 0, own[2] = {};" + pick + " s[32 * t + i] = 1;")
        .sharedAccesses()
        .back()
        ->precision;
  };
  for (const char *pick :
       {"if (in[t]) i = 1;", "while (in[t] > in[64 + i]) ++i;", "if (in[t]) own[n & 1] = 1; i = own[0];",
        "switch (in[t]) { case 0: i = 2; break; case 1: i = 3; }"})
    EXPECT_EQ(precisionAfter(pick), Precision::Unknown) << pick;
  EXPECT_EQ(precisionAfter("if (in[0]) i = 1;"), Precision::Relative);
}

TEST(Simulator, ReadsInlinePtxAsAPlainAccess) {
  const TestKernel kernel("__shared__ int s[256]; unsigned at = __cvta_generic_to_shared(&s[2 * t]);"
                          R"(asm volatile("st.shared.v2.u32 [%0+8], {%1, %1};" :: "r"(at), "r"(t));)");
  EXPECT_THAT(kernel.offsetsOf(3), ElementsAre(32));
  EXPECT_EQ(kernel.sharedAccesses().at(0)->width, 8);
}

TEST(Simulator, LeavesOutWorkThatReachesNoResult) {
  EXPECT_THAT(TestKernel("__shared__ int s[64]; s[t] = in[t]; out[t] = 1;").sharedAccesses(), IsEmpty());
}

TEST(Simulator, RunsTheLastAndAnInnerBlockOnlyWhereTheIndexMatters) {
  const Launch launch{.block = Dim3{64}, .grid = Dim3{10}};
  EXPECT_THAT(TestKernel(kBuffer + "s[blockIdx.x] = 1;", launch).offsetsOf(0), ElementsAre(0, 36, 20));
  EXPECT_THAT(TestKernel(kBuffer + "s[t] = in[blockIdx.x];", launch).events(EventKind::BlockStart), SizeIs(1));
}

TEST(Simulator, RunsTheBlocksThatAScenarioNames) {
  TestKernel kernel(kBuffer + "s[blockIdx.x + 10 * blockIdx.y] = 1;", {.block = Dim3{32}, .grid = Dim3{10, 10}});
  kernel.scenario.blockIndices = {{3, 4, 0}};
  kernel.trace = simulate(*kernel.prepared, kernel.scenario);
  EXPECT_THAT(kernel.offsetsOf(0), ElementsAre(4 * 43));
}

TEST(Simulator, StopsALoopThatRepeatsItself) {
  const TestKernel kernel(kBuffer + "for (int i = 0; i < 1000000; i++) s[t] = i;");
  EXPECT_LT(kernel.sharedAccesses().size(), kRepeatingLoopSteps);
  EXPECT_EQ(kernel.sharedAccesses().back()->context.extent, LoopExtent::Repeated);
  EXPECT_FALSE(kernel.trace->ranOutOfSteps);
}

TEST(Simulator, RunsAFewPassesOfALoopThatDataEnds) {
  const TestKernel kernel(kBuffer + "for (int i = 0; i < in[0]; i++) s[t * i] = 1;");
  EXPECT_THAT(kernel.sharedAccesses(), SizeIs(kUnknownLoopPasses + 1));
  EXPECT_EQ(kernel.sharedAccesses().back()->context.extent, LoopExtent::Cut);
}

TEST(Simulator, CountsOnlyRunningThreadsAsAbsentFromABarrier) {
  const TestKernel returned(kBuffer + "if (t >= 32) return; __syncthreads(); s[t] = 1;");
  EXPECT_EQ(returned.events(EventKind::Barrier).at(0)->absent, 0U);
  const TestKernel running(kBuffer + "if (t < 32) __syncthreads(); s[t] = 1;");
  EXPECT_EQ(running.trace->values.threadSet(running.events(EventKind::Barrier).at(0)->absent).first(), 32U);
}

} // namespace
} // namespace cudalint::test
