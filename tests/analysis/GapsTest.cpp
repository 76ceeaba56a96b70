// Whatever the analysis passes over leaves a gap, and code that it follows to the end leaves none.
#include "tests/support/TestKernel.h"

#include <gmock/gmock.h>

namespace cudalint::test {
namespace {

using testing::Contains;
using testing::IsEmpty;

/// The causes of the gaps that touch `model`, in a kernel that has filled the buffer `s` and passed a barrier.
std::set<Cause> causesIn(const std::string &body, Models model, const Launch &launch = launchWith(64)) {
  const TestKernel kernel("__shared__ int s[64]; s[t] = in[t]; __syncthreads();\n" + body, launch);
  std::set<Cause> causes;
  for (const Gap &gap : kernel.facts().gaps)
    if (gap.models & model)
      causes.insert(gap.cause);
  return causes;
}

TEST(Gaps, AreAbsentWhereEverythingWasRun) {
  for (const char *body : {"out[t] = s[63 - t];", "if (t < n / 2) out[t] = s[t + 1];", "if (in[t]) out[t] = s[0];",
                           "for (int i = 0; i < n; i++) out[t] += s[i];", "atomicAdd(out, s[t]);"})
    EXPECT_THAT(causesIn(body, kAllModels), IsEmpty()) << body;
}

TEST(Gaps, ComeFromIndicesAndPointersThatDataChooses) {
  EXPECT_THAT(causesIn("out[t] = s[in[t]];", kConflicts), Contains(Cause::DataIndex));
  EXPECT_THAT(causesIn("out[t] = s[in[0] + t];", kBounds), Contains(Cause::UnknownIndex));
  EXPECT_THAT(causesIn("out[t] = s[in[0] + t];", kConflicts), IsEmpty());
  EXPECT_THAT(causesIn("__shared__ int r[64]; int *both[] = {s, r}; both[in[0]][t] = 1; out[t] = r[t];", kRaces),
              Contains(Cause::DataIndex));
}

TEST(Gaps, ComeFromRacesThatDataDecides) {
  EXPECT_THAT(causesIn("if (in[0]) s[63 - t] = t;\n if (!in[0]) out[t] = s[t];", kRaces), Contains(Cause::MayRace));
  EXPECT_THAT(causesIn("if (in[t]) s[t] = t;\n out[t] = s[t];", kRaces), IsEmpty());
}

TEST(Gaps, ComeFromSynchronisationThatIsNotModelled) {
  EXPECT_THAT(causesIn("asm volatile(\"tcgen05.wait::ld.sync.aligned;\"); out[t] = s[t];", kRaces),
              Contains(Cause::UnknownBarrier));
  EXPECT_THAT(causesIn("while (atomicCAS(s, 0, 1)) {} out[t] = s[t];", kRaces), Contains(Cause::LockOrFlag));
  EXPECT_THAT(causesIn("if (in[t]) __syncthreads(); out[t] = s[t];", kBarriers), Contains(Cause::DataChoosesThreads));
}

TEST(Gaps, ComeFromALockOnlyForTheAccessesThatItMayOrder) {
  const std::string lock = "__shared__ int lock; while (atomicCAS(&lock, 0, 1)) {} ", unlock = "atomicExch(&lock, 0);";
  EXPECT_THAT(causesIn(lock + "out[t] = s[0] += t;" + unlock, kRaces), Contains(Cause::LockOrFlag));
  EXPECT_THAT(causesIn(lock + "out[t] = s[t] += t;" + unlock, kRaces), IsEmpty());
  const TestKernel after("__shared__ int s[64];" + lock + unlock + "s[t] = t; out[t] = s[63 - t];");
  EXPECT_THAT(after.facts().races, testing::Not(IsEmpty()));
}

TEST(Gaps, ComeFromGuessesOnlyWhereTheyMatter) {
  const Launch open{.block = Dim3{64}, .grid = Dim3{1}};
  EXPECT_THAT(causesIn("if (n < 8) s[0] = t; out[t] = s[t];", kRaces, open), Contains(Cause::GuessedValue));
  EXPECT_THAT(causesIn("out[t] = s[t] * n;", kAllModels, open), IsEmpty());
  EXPECT_THAT(causesIn("out[t] = s[t];", kRaces, {}), Contains(Cause::GuessedBlock));
}

TEST(Gaps, ComeFromBlocksAndPassesThatWereNotRun) {
  EXPECT_THAT(causesIn("if (blockIdx.x == 3) s[0] = t; out[t] = s[t];", kRaces, {.block = Dim3{64}, .grid = Dim3{8}}),
              Contains(Cause::OtherBlocks));
  EXPECT_THAT(causesIn("for (int i = 0; i < in[0]; i++) out[t] += s[i * i + t];", kBounds), Contains(Cause::LoopCut));
}

TEST(Gaps, ComeFromALoopThatAGuessLetsRunOnlyOnce) {
  const Launch open{.block = Dim3{64}, .grid = Dim3{1}};
  const std::string loop =
      "for (int b = 0; b < n; b += 4096) { s[t] = in[b]; __syncthreads(); out[b + t] = s[63 - t]; }";
  EXPECT_THAT(causesIn(loop, kRaces, open), Contains(Cause::GuessedValue));
  EXPECT_THAT(causesIn(loop, kRaces), IsEmpty());
}

TEST(Gaps, ComeFromALongLoopOnlyIfItsPassesMayDiffer) {
  EXPECT_THAT(causesIn("for (int i = 0; i < 9000; i++) out[t] += s[i / 128];", kBounds), Contains(Cause::LoopCut));
  EXPECT_THAT(causesIn("for (int i = 0; i < 9000; i++) { out[t] += s[t]; if (i != 8000) __syncthreads(); }", kRaces),
              Contains(Cause::LoopCut));
  EXPECT_THAT(causesIn("for (int i = 0; i < 9000; i++) for (int j = 0; j < 4; j++) out[i] += s[j];", kAllModels),
              IsEmpty());
}

TEST(Gaps, ComeFromPointersThatMayBeNullOrShared) {
  EXPECT_THAT(causesIn("if (!in) s[0] = t; out[t] = s[t];", kRaces), Contains(Cause::GuessedPointer));
  EXPECT_THAT(causesIn("out[t] = s[t] + (in ? in[t] : 0);", kAllModels), IsEmpty());
  EXPECT_THAT(causesIn("(n < 8 ? s : out)[63 - t] = t; out[t] = s[t];", kRaces, {.block = Dim3{64}, .grid = Dim3{1}}),
              Contains(Cause::GuessedValue));
}

TEST(Gaps, ComeFromABarrierThatOnlySomeInputsReach) {
  const std::string rest = " out[t] = s[t ^ 1];";
  EXPECT_THAT(causesIn("s[t] = t; if (in[0]) __syncwarp();" + rest, kRaces), Contains(Cause::MayRace));
  EXPECT_THAT(causesIn("s[t] = t; if (n != 7) __syncthreads();" + rest, kRaces, {.block = Dim3{64}}),
              Contains(Cause::MayRace));
}

TEST(Gaps, ComeFromAReadUnderAnotherTestThanItsStore) {
  const Launch open{.block = Dim3{64}, .grid = Dim3{1}};
  const std::string store = "__shared__ int r[64]; if (t < n) r[t] = s[t];";
  EXPECT_THAT(causesIn(store + "if (t <= n) out[t] = r[t];", kUnwritten, open), Contains(Cause::MayReadUnwritten));
  EXPECT_THAT(causesIn(store + "if (t < n) out[t] = r[t];", kUnwritten, open), IsEmpty());
}

TEST(Gaps, ThatSayTheSameAreListedOnce) {
  std::vector<Gap> gaps{{Cause::DataIndex, kRaces, {"a.cu", 7, 9}, "s"},
                        {Cause::MayRace, kRaces, {"a.cu", 2}, "s", {"b.h", 4}},
                        {Cause::DataIndex, kBounds, {"a.cu", 7, 1}, "s"}};
  tidy(gaps);
  ASSERT_EQ(gaps.size(), 2U);
  EXPECT_EQ(gaps[0].models, kRaces | kBounds);
  EXPECT_THAT(reasonOf(gaps[1], "a.cu"),
              testing::StartsWith("the accesses to 's' at line 2 and line 4 of b.h may race"));
}

} // namespace
} // namespace cudalint::test
