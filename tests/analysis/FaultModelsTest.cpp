// The models that find faults: races, barriers, bounds and unwritten reads.
#include "analysis/models/Barriers.h"
#include "analysis/models/Races.h"
#include "analysis/models/UnwrittenReads.h"
#include "tests/support/TestKernel.h"

#include <gmock/gmock.h>

namespace cudalint::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;
using testing::SizeIs;

const std::string kBuffer = "__shared__ int s[64]; ";

/// The lines of each pair.
std::set<std::pair<unsigned, unsigned>> racesIn(const std::string &body, Detail detail = Detail::Addresses) {
  const TestKernel kernel(kBuffer + body, {.block = Dim3{64}}, detail);
  std::set<std::pair<unsigned, unsigned>> lines;
  for (const RacingPair &race : findRaces(*kernel.trace, Ordering(*kernel.trace), kernel.buffers).races)
    lines.emplace(kernel.lineOf(*race.first.event), kernel.lineOf(*race.second.event));
  return lines;
}

TEST(Ordering, SplitsATraceAtItsBarriersAndKnowsRepeats) {
  const TestKernel kernel(kBuffer + "for (int i = 0; i < 3; i++) { s[t] = in[t]; __syncthreads(); } out[t] = s[0];");
  const Ordering ordering(*kernel.trace);
  EXPECT_THAT(ordering.intervals(), SizeIs(4));
  EXPECT_THAT(ordering.distinctIntervals(), SizeIs(2));
}

TEST(Races, NeedAWriteAnotherThreadAndNoBarrier) {
  EXPECT_THAT(racesIn("s[t] = in[t];\n out[t] = s[63 - t];"), ElementsAre(Pair(1, 2)));
  EXPECT_THAT(racesIn("out[t] = s[63 - t];\n s[t] = in[t];"), ElementsAre(Pair(1, 2)));
  EXPECT_THAT(racesIn("s[t] = in[t]; __syncthreads(); out[t] = s[63 - t];"), IsEmpty());
  EXPECT_THAT(racesIn("s[t] = in[t]; out[t] = s[t];"), IsEmpty());
}

TEST(Races, AreOrderedByAWarpSyncOnlyWithinTheWarp) {
  EXPECT_THAT(racesIn("s[t] = in[t]; __syncwarp(); out[t] = s[t ^ 1];"), IsEmpty());
  EXPECT_THAT(racesIn("s[t] = in[t]; __syncwarp(); out[t] = s[t ^ 32];"), SizeIs(1));
}

TEST(Races, CrossAShuffleUnlessItTakesTheValueThatWasRead) {
  const auto races = [](const std::string &body) { return TestKernel(kBuffer + body).facts().races; };
  const std::vector<Race> found = races("s[t] = in[t]; out[t] = __shfl_sync(~0u, in[t], 0); out[t] += s[t ^ 1];");
  ASSERT_THAT(found, SizeIs(1));
  EXPECT_TRUE(found[0].spansShuffle);
  EXPECT_THAT(races("s[t] = in[t]; __syncthreads(); s[t] = __shfl_xor_sync(~0u, s[t ^ 1], 2); out[t] = s[t];"),
              IsEmpty());
}

TEST(Races, SpareAtomicsOnlyFromEachOther) {
  EXPECT_THAT(racesIn("atomicAdd(&s[0], 1); __syncthreads(); out[t] = s[0];"), IsEmpty());
  EXPECT_THAT(racesIn("atomicAdd(&s[0], 1);\n out[t] = s[0];"), ElementsAre(Pair(1, 2)));
}

TEST(Races, IncludeAnAtomicAtAnyIndexOfABufferThatIsAllInUse) {
  EXPECT_THAT(racesIn("s[t] = 0;\n atomicAdd(&s[in[t]], 1); __syncthreads(); out[t] = s[t];"), ElementsAre(Pair(1, 2)));
}

TEST(Races, BetweenStoresNeedDifferentValues) {
  EXPECT_THAT(racesIn("s[0] = t; __syncthreads(); out[t] = s[0];", Detail::Values), SizeIs(1));
  EXPECT_THAT(racesIn("s[0] = in[0]; __syncthreads(); out[t] = s[0];", Detail::Values), IsEmpty());
  const TestKernel kernel(kBuffer + "s[0] = t; __syncthreads(); out[t] = s[0];");
  EXPECT_TRUE(findRaces(*kernel.trace, Ordering(*kernel.trace), kernel.buffers).hasOverwrites);
}

TEST(Barriers, AreDivergentWhenRunningThreadsGoOnWithoutThem) {
  const auto barriersIn = [](const std::string &body) {
    const TestKernel kernel(body);
    return findDivergentBarriers(*kernel.trace, kernel.prepared->source).divergent;
  };
  const std::vector<DivergentBarrier> found = barriersIn("if (t < 40)\n __syncthreads(); out[t] = 1;");
  ASSERT_THAT(found, SizeIs(1));
  EXPECT_EQ(std::tuple(found[0].where.place.line, found[0].arriving, found[0].absent), std::tuple(2U, 40U, 24U));
  EXPECT_THAT(barriersIn("if (t < 64) __syncthreads(); out[t] = 1;"), IsEmpty());
}

BoundsFacts boundsOf(const TestKernel &kernel) {
  return findOutOfBounds(*kernel.trace, distinctAccessesOf(*kernel.trace), kernel.buffers, kernel.scenario.launch);
}

TEST(Bounds, GiveTheFirstThreadOutside) {
  const TestKernel kernel(kBuffer + "s[t] = in[t]; __syncthreads();\n out[t] = s[t + 2];");
  const BoundsFacts facts = boundsOf(kernel);
  ASSERT_THAT(facts.faults, SizeIs(1));
  const auto &[access, fault] = facts.faults.front();
  EXPECT_EQ(std::tuple(kernel.lineOf(access), fault.witness.thread, fault.witness.offset), std::tuple(2U, 62U, 256));
}

TEST(Bounds, OfDynamicMemoryAreThoseOfTheLaunch) {
  const std::string body = "extern __shared__ int s[]; s[t] = in[t]; __syncthreads(); out[t] = s[0];";
  EXPECT_THAT(boundsOf(TestKernel(body, {.block = Dim3{64}, .dynamicSharedBytes = 255})).faults, SizeIs(1));
  EXPECT_THAT(boundsOf(TestKernel(body, {.block = Dim3{64}, .dynamicSharedBytes = 256})).faults, IsEmpty());
  EXPECT_THAT(boundsOf(TestKernel(body)).faults, IsEmpty());
}

TEST(Bounds, ClaimNoFaultOnAPathThatAGuessChose) {
  const BoundsFacts facts =
      boundsOf(TestKernel(kBuffer + "if (t < n) s[t + 1] = in[t]; __syncthreads(); *out = s[1];"));
  EXPECT_THAT(facts.faults, IsEmpty());
  EXPECT_TRUE(facts.leavesBuffer);
}

UnwrittenFacts unwrittenIn(const TestKernel &kernel) {
  return findUnwrittenReads(*kernel.trace, distinctAccessesOf(*kernel.trace));
}

TEST(UnwrittenReads, GiveTheFirstThreadThatReadsWhatNobodyWrote) {
  const TestKernel kernel(kBuffer + "if (t < 20) s[t] = in[t]; __syncthreads(); out[t] = s[t];");
  const UnwrittenFacts facts = unwrittenIn(kernel);
  ASSERT_THAT(facts.reads, SizeIs(1));
  EXPECT_EQ(facts.reads.front().second.witness.thread, 20U);
  EXPECT_TRUE(facts.leavesMostUnwritten);
}

TEST(UnwrittenReads, AreNotClaimedAfterAStoreToAnUnknownPlace) {
  EXPECT_THAT(unwrittenIn(TestKernel(kBuffer + "s[in[t]] = 1; __syncthreads(); out[t] = s[t];")).reads, IsEmpty());
}

TEST(UnwrittenReads, BecomeFactsOnlyIfTheValueReachesAResult) {
  const auto isUndefined = [](const std::string &use) {
    const TestKernel kernel(kBuffer + "if (t < 20) s[t] = in[t]; __syncthreads(); const int v = s[t];" + use);
    return kernel.facts().sharedAccesses.back().undefinedRead.has_value();
  };
  EXPECT_TRUE(isUndefined("out[t] = v + 1;"));
  EXPECT_FALSE(isUndefined("if (t < 20) out[t] = v;"));
}

} // namespace
} // namespace cudalint::test
