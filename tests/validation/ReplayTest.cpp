// From the observer's logs to plans, savings and their ranking.
#include "driver/report/formats/RunSummary.h"
#include "validation/run/PyTorch.h"
#include "validation/run/Savings.h"
#include "validation/run/SourceCheck.h"

#include <gmock/gmock.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Recording recordingOf(const std::vector<std::string> &logs) {
  Recording recording;
  for (const std::string &log : logs)
    recording.addLog(log, "/folder");
  return recording;
}

std::string ran(unsigned blocks, unsigned threads, unsigned calls, unsigned microseconds, bool isCaptured = true) {
  const std::string shape = llvm::formatv("k {0} 1 1 {1} 1 1 0", blocks, threads);
  return llvm::formatv("ran {0} {1} 0 {2}000\n", shape, calls, microseconds).str() +
         (isCaptured ? "snapshot " + shape + " - file\n" : "");
}

Validation timed(Verdict verdict, double before, double after) {
  return {.verdict = verdict, .timing = Timing{before, after, before / after}};
}

TEST(Recording, AddsUpProcessesAndIgnoresALineThatWasCutShort) {
  const Recording recording = recordingOf(
      {ran(8, 32, 2, 10) + "ran - 0 0 0 0 0 0 0 5 0 70000\n", ran(8, 32, 3, 20) + "ran k 8 1 1 32 1 1 0 9"});
  EXPECT_THAT(recording.symbols(), ElementsAre("k"));
  EXPECT_EQ(callsOf(recording.groupsOf({"k"})), 5U);
  EXPECT_EQ(microsecondsOf(recording.groupsOf({"k"})), 30);
  EXPECT_EQ(recording.calls, 10U);
  EXPECT_EQ(recording.microseconds, 100);
}

TEST(Signature, CutsAPooledAllocationAtItsArgumentsAndKeepsItsAddresses) {
  const Signature signature{.layout = {.parameterBytes = {8, 16, 4},
                                       .arguments = {{"in", 0, 0, Scalar::Pointer, 0, 0},
                                                     {"p+0", 1, 0, Scalar::Pointer, 0, 1},
                                                     {"p.rest", 1, 8, Scalar::Pointer, 0, 2, "p+8"},
                                                     {"n", 2, 0, Scalar::I32, 0, {}, "n"}},
                                       .buffers = {{.name = "in"}, {.name = "p+0", .isRead = false}, {.name = "p+8"}}}};
  const std::string launch = "k 2 1 1 64 1 1 16 :0011000000000000:00180000000000000000000000000000:feffffff";
  const Recording recording =
      recordingOf({"arguments " + launch + "\nsnapshot " + launch + " f 512 4 scale 4096 4096 - 65536 8 -\n"});
  const LaunchGroups groups = recording.groupsOf({"k"});
  ASSERT_TRUE(signature.fits(groups.at(0)->snapshot->parameters));
  const LaunchPlan plan = signature.planOf(*groups[0]);
  EXPECT_EQ(plan.text(), "grid 2, block 64, 16 dynamic shared bytes, n=-2");
  std::vector<std::string> buffers;
  buffers.reserve(plan.buffers.size());
  for (const BufferPlan &buffer : plan.buffers)
    buffers.push_back(llvm::formatv("{0} {1}+{2} from {3}{4}", buffer.name, buffer.address, buffer.bytes,
                                    buffer.fileOffset, buffer.isRead ? "" : " output"));
  EXPECT_THAT(buffers, ElementsAre("scale 0+4 from 0", "0x1000 4096+256 from 4", "in 4352+1792 from 260",
                                   "p+0 6144+2048 from 2052 output", "0x10000 65536+8 from 4100"));
  EXPECT_THAT(signature.launchesOf(groups).at(0).arguments,
              ElementsAre(testing::Pair("n", "-2"), testing::Pair("p+8", "0")));
}

TEST(Savings, ReplaysTheLaunchesThatStandForTheMostTime) {
  const Recording recording = recordingOf(
      {ran(1, 256, 1, 1) + ran(100, 256, 1, 50) + ran(110, 256, 100, 5000, false) + ran(100, 64, 10, 1000)});
  const LaunchGroups chosen = chooseReplays(recording.groupsOf({"k"}));
  ASSERT_EQ(chosen.size(), 2U);
  EXPECT_EQ(chosen[0]->microseconds, 50);
  EXPECT_EQ(chosen[1]->microseconds, 1000);
}

TEST(Savings, AddUpOverShapesAndLeaveOutWhatWasNotMeasured) {
  const Recording recording = recordingOf(
      {ran(100, 256, 10, 1000) + ran(90, 256, 10, 900, false) + ran(8, 64, 10, 100) + ran(8, 32, 1, 50, false)});
  const LaunchGroups groups = recording.groupsOf({"k"});
  const auto combine = [&](const Validation &large, const Validation &small) {
    return combineReplays({{groups[0], large}, {groups[2], small}}, groups, recording, true);
  };
  const Validation mixed = combine(timed(Verdict::Confirmed, 100, 50), timed(Verdict::Slower, 10, 20));
  EXPECT_EQ(mixed.verdict, Verdict::Confirmed);
  EXPECT_EQ(mixed.usage->savedMicroseconds, 950 - 100);
  EXPECT_EQ(mixed.usage->measuredMicroseconds, 2000);
  EXPECT_EQ(mixed.usage->microseconds, 2050);
  EXPECT_EQ(combine(timed(Verdict::Slower, 100, 110), timed(Verdict::Confirmed, 10, 5)).verdict, Verdict::Slower);
  EXPECT_EQ(combine(timed(Verdict::NoGain, 100, 99.5), {}).usage->savedMicroseconds, 0);
  // The program's launches take ten times as long as the replay, and only the replay's gain is certain.
  const Validation unlike = combine(timed(Verdict::Confirmed, 10, 5), {});
  EXPECT_DOUBLE_EQ(*unlike.usage->savedMicroseconds, 95);
  EXPECT_THAT(unlike.reason, HasSubstr("takes 100.0 us, so the saving is uncertain"));
  EXPECT_EQ(mixed.reason, "");

  const Validation wrong = combine(timed(Verdict::Confirmed, 100, 50), {.verdict = Verdict::FixDiffers});
  EXPECT_EQ(wrong.verdict, Verdict::FixDiffers);
  EXPECT_FALSE(wrong.usage->savedMicroseconds);
}

TEST(Savings, RankFindingsAfterErrorsAndCountASharedFixOnce) {
  Report report{.run = ProgramRun{.microseconds = 310'000, .kernels = {{"k", {}, 1, 100'000}}}};
  const auto add = [&](Severity severity, double saved, uint64_t edit) {
    report.findings.push_back({.check = CheckId::BankConflict,
                               .severity = severity,
                               .place = {"/a.cu", static_cast<unsigned>(report.findings.size() + 1), 1},
                               .fix = Fix{.edits = {{"/a.cu", edit}}},
                               .validation = Validation{.usage = Usage{.savedMicroseconds = saved}}});
  };
  add(Severity::Warning, -500, 1);
  add(Severity::Warning, 900, 2);
  add(Severity::Note, 41'000, 3);
  add(Severity::Note, 41'000, 3);
  add(Severity::Error, 0, 4);
  std::vector<unsigned> lines;
  for (const Finding *finding : inReportOrder(report))
    lines.push_back(finding->place.line);
  EXPECT_THAT(lines, ElementsAre(5, 3, 4, 2, 1));
  const std::vector<std::string> tables = runTablesOf(report, displayPath);
  EXPECT_THAT(std::vector(tables.begin() + 3, tables.end()),
              ElementsAre("   41.0 ms     13.2%  /a.cu:3:1 [bank-conflict]",
                          "    900 us      0.3%  /a.cu:2:1 [bank-conflict]"));
}

TEST(SourceCheck, AcceptsOtherMachineCodeOnlyWithTheSameResultsAndSpeed) {
  const auto check = [](Match match, double theirs) {
    const Timing timing{theirs, 100, theirs / 100, theirs / 101, theirs / 99, 50};
    return compareBehaviour({.stage = Stage::Done, .comparison = {match}, .timing = timing});
  };
  EXPECT_EQ(check(Match::Same, 104).likeness, Likeness::SameBehaviour);
  EXPECT_THAT(check(Match::Same, 60).refusal, HasSubstr("other source, or with other flags: its kernel takes 60.0 us"));
  EXPECT_THAT(check(Match::Different, 100).refusal, HasSubstr("other results"));
  EXPECT_EQ(compareBehaviour({.stage = Stage::Changed}).likeness, Likeness::Different);
  EXPECT_EQ(compareBehaviour({.stage = Stage::SetUp}).likeness, Likeness::SameLayout);
}

TEST(PyTorch, HeadersAreFoundBesideWhatTheProgramLoaded) {
  EXPECT_THAT(
      extensionFlagsOf({"/env/torch/lib/libtorch_cpu.so", "/usr/bin/python3.12", "/x/lib/libpython3.13t.so.1.0"})
          .guessedFolders,
      ElementsAre("/env/torch/include", "/env/torch/include/torch/csrc/api/include", "/usr/include/python3.12",
                  "/x/include/python3.13t"));
  EXPECT_THAT(extensionFlagsOf({"/usr/bin/python3.12"}).guessedFolders, testing::IsEmpty());
}

} // namespace
} // namespace cudalint::test
