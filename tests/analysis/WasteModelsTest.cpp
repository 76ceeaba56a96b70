// The models that find waste: conflicts, fills, single use and sectors, and those that fixes rely on.
#include "analysis/models/BankConflicts.h"
#include "analysis/models/Footprints.h"
#include "analysis/models/GlobalAccesses.h"
#include "analysis/models/Merging.h"
#include "analysis/models/RepeatedFills.h"
#include "analysis/models/Sectors.h"
#include "analysis/models/SingleUse.h"
#include "analysis/models/SoloFills.h"
#include "tests/support/TestKernel.h"

#include <gmock/gmock.h>

namespace cudalint::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

const std::string kBuffer = "__shared__ int s[4096]; ";
const std::string kUse = " __syncthreads(); out[t] = s[t];";

TEST(BankConflicts, FollowTheStrideBetweenLanes) {
  for (const auto &[stride, ways] : {std::pair(1, 0U), {2, 2U}, {8, 8U}, {32, 32U}, {33, 0U}}) {
    const TestKernel kernel((kBuffer + "s[t * n] = 1;").append(kUse), launchWith(stride));
    const ConflictFacts facts = findBankConflicts(*kernel.trace, issuedAccessesOf(*kernel.trace));
    EXPECT_EQ(facts.conflicts.empty() ? 0 : facts.conflicts.front().second.cost.ways, ways) << stride;
    EXPECT_EQ(facts.requests.empty(), ways == 0) << stride;
  }
}

TEST(BankConflicts, AreOnlyDoubtfulWhereDataPicksTheLanes) {
  const TestKernel kernel(kBuffer + "if (in[t]) s[t * 32] = 1;" + kUse);
  const ConflictFacts facts = findBankConflicts(*kernel.trace, issuedAccessesOf(*kernel.trace));
  EXPECT_THAT(facts.conflicts, IsEmpty());
  EXPECT_EQ(facts.gaps.models(), kConflicts);
}

std::vector<unsigned> issuedWidths(const std::string &body) {
  const TestKernel kernel(kBuffer + body);
  std::vector<unsigned> widths;
  for (const IssuedAccess &access : issuedAccessesOf(*kernel.trace))
    widths.push_back(access.width);
  return widths;
}

TEST(Merging, JoinsNeighboursWhoseAlignmentIsProvable) {
  EXPECT_THAT(issuedWidths("out[t] = s[4 * t] + s[4 * t + 1] + s[4 * t + 2] + s[4 * t + 3];"), ElementsAre(16));
  EXPECT_THAT(issuedWidths("out[t] = s[3 * t] + s[3 * t + 1];"), ElementsAre(4, 4));
}

TEST(Merging, ServesALoadOfWhatTheThreadJustStoredFromARegister) {
  EXPECT_THAT(issuedWidths("s[t] = in[t]; out[t] = s[t];"), SizeIs(1));
  EXPECT_THAT(issuedWidths("s[t] = in[t];" + kUse), SizeIs(2));
}

SoloFillFacts soloFillsIn(const TestKernel &kernel) {
  return findSoloFills(kernel.prepared->graph, *kernel.trace, Ordering(*kernel.trace), kernel.buffers);
}

TEST(SoloFills, CountTheElementsThatOneThreadStores) {
  const SoloFill fill =
      soloFillsIn(TestKernel(kBuffer + "if (t == 5) for (int i = 0; i < 40; i++) s[i] = in[i];" + kUse))
          .fills.front()
          .second;
  EXPECT_EQ(std::tuple(fill.thread, fill.elements, fill.isReadByOthers, fill.needsEarlierStep),
            std::tuple(5U, 40U, true, false));
}

TEST(SoloFills, KnowARecurrenceInRegistersOrInTheBuffer) {
  for (const char *loop : {"for (int i = 0, sum = 0; i < 40; i++) s[i] = sum += in[i];",
                           "for (int i = 1; i < 40; i++) s[i] = s[i - 1] + in[i];"})
    EXPECT_TRUE(soloFillsIn(TestKernel((kBuffer + "if (t == 0)").append(loop).append(kUse)))
                    .fills.front()
                    .second.needsEarlierStep);
}

TEST(SoloFills, AreNotStoresThatManyThreadsRun) {
  const SoloFillFacts facts = soloFillsIn(TestKernel(kBuffer + "for (int i = t; i < 65; i += 64) s[i] = 1;" + kUse));
  EXPECT_THAT(facts.fills, IsEmpty());
  EXPECT_THAT(facts.byManyThreads, SizeIs(1));
}

TEST(RepeatedFills, NeedManyThreadsToStoreEqualValues) {
  const auto fillsOf = [](const std::string &value) {
    const TestKernel kernel(kBuffer + "for (int i = 0; i < 20; i++) s[i] = " + value + ";" + kUse, {.block = Dim3{64}},
                            Detail::Values);
    return findRepeatedFills(*kernel.trace, Ordering(*kernel.trace), kernel.buffers);
  };
  const ByAccess<RepeatedFill> fills = fillsOf("in[i]");
  ASSERT_THAT(fills, SizeIs(1));
  EXPECT_EQ(std::pair(fills.front().second.elements, fills.front().second.threads), std::pair(uint64_t{20}, 64U));
  EXPECT_THAT(fillsOf("in[i] + t"), IsEmpty());
}

TEST(SingleUse, TellsAnOwnElementFromACopyAndFromAnExchange) {
  const auto useOf = [](const std::string &body) {
    const TestKernel kernel(kBuffer + body);
    return singleUseOf(*kernel.trace, kernel.buffers.front().first, kernel.buffers.front().second.declaration);
  };
  EXPECT_EQ(useOf("s[t] = 2 * in[t];" + kUse), SingleUse::OwnElement);
  EXPECT_EQ(useOf("s[t] = in[t]; __syncthreads(); out[t] = s[63 - t];"), SingleUse::PlainCopy);
  EXPECT_EQ(useOf("s[t] = 2 * in[t]; __syncthreads(); out[t] = s[63 - t];"), SingleUse::No);
  EXPECT_EQ(useOf("s[t] = in[t]; __syncthreads(); out[t] = s[t] + s[63 - t];"), SingleUse::No);
}

TEST(Sectors, CountThoseMovedAndThoseNeeded) {
  const TestKernel kernel("out[t] = in[8 * t];");
  std::vector<std::tuple<unsigned, unsigned, int64_t>> uses;
  for (const SectorUse &use : findSectorUse(*kernel.trace))
    uses.emplace_back(use.sectors, use.neededSectors, use.stride.value_or(0));
  EXPECT_THAT(uses, ElementsAre(std::tuple(32U, 4U, 32), std::tuple(4U, 4U, 4)));
}

TEST(Sectors, CountBytesThatANeighbouringAccessUsesAsNeeded) {
  const TestKernel kernel("out[t] = in[2 * t] + in[2 * t + 1];");
  EXPECT_EQ(findSectorUse(*kernel.trace).at(0).neededSectors, 8U);
}

TEST(GlobalAccesses, AreNamedAndKnowAStrideThatMayBeOne) {
  const TestKernel kernel("out[t] = in[n * t];");
  const GlobalFacts facts = findGlobalAccesses(*kernel.prepared, *kernel.trace);
  EXPECT_EQ(facts.accesses.front().second.buffer, "in");
  EXPECT_EQ(facts.possibleStrides, guessOfParameter(2));
  EXPECT_THAT(writeOnlyParametersOf(*kernel.prepared), ElementsAre(1));
}

TEST(Footprints, ListEachElementOnceInTheOrderOfFirstUse) {
  const TestKernel kernel(kBuffer + "out[t] = s[2 - t % 3];");
  EXPECT_THAT(footprintsOf(*kernel.trace, distinctAccessesOf(*kernel.trace), kernel.buffers).front().second,
              ElementsAre(8, 4, 0));
}

TEST(Liveness, FindsDeadBuffersDeadLoopsAndIdleKernels) {
  EXPECT_THAT(TestKernel(kBuffer + "s[t] = in[t]; out[t] = 1;").prepared->deadWork.sharedBuffers, SizeIs(1));
  EXPECT_TRUE(TestKernel(kBuffer + "s[t] = in[t];").prepared->deadWork.kernelHasNoEffect);
  const TestKernel kernel("int sum = 0; for (int i = 0; i < n; i++) sum += in[i]; out[t] = 1;");
  EXPECT_EQ(kernel.facts().deadVariables.at(0).name, "sum");
}

} // namespace
} // namespace cudalint::test
