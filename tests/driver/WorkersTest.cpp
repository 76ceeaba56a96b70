#include "driver/engine/Workers.h"
#include "core/Assert.h"
#include "tests/support/Kernels.h"
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>
#include <llvm/Support/FormatVariadic.h>

#include <unistd.h>

namespace cudalint::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Workers, ACrashNamesItsActivityAndItsLastOutput) {
  std::string failure;
  runInWorkers(
      1, {},
      [](size_t job, WorkerChannel &channel) {
        channel.noteActivity("doing something with a longer name");
        channel.noteActivity("simulating kernel 'k'");
        CUDALINT_ASSERT(job == 1);
        return std::string();
      },
      [&](size_t, llvm::Expected<std::string> bytes) { failure = toString(bytes.takeError()); });
  EXPECT_THAT(failure,
              testing::MatchesRegex("its worker crashed .Aborted. while simulating kernel 'k'; its last output: "
                                    "WorkersTest.cpp:[0-9]+: assertion failed: job == 1"));
}

TEST(Workers, ACrashAHangOrRunawayMemoryCostsOneJob) {
  if (!kCanLimitMemory)
    GTEST_SKIP() << "this build cannot limit memory";
  std::vector<std::string> answers(4);
  runInWorkers(
      answers.size(), {.jobs = 2, .seconds = 1, .megabytes = 2048},
      [](size_t job, WorkerChannel &) {
        if (job == 0)
          abort();
        if (job == 1)
          pause();
        return std::string(job == 2 ? size_t{4} << 30 : 100'000, 'x');
      },
      [&](size_t job, llvm::Expected<std::string> bytes) {
        answers[job] = bytes ? std::to_string(bytes->size()) : toString(bytes.takeError());
      });
  EXPECT_THAT(answers,
              ElementsAre(HasSubstr("crashed"), HasSubstr("more than 1 s"), HasSubstr("more than 2048 MB"), "100000"));
}

TEST(Workers, AJobThatDiesLeavesThePartsThatItKept) {
  std::vector<std::string> kept;
  runInWorkers(
      1, {},
      [](size_t, WorkerChannel &channel) -> std::string {
        channel.keep("first");
        channel.keep(std::string(100'000, 'x'));
        abort();
      },
      [&](size_t, llvm::Expected<std::string> bytes) {
        handleAllErrors(bytes.takeError(), [&](const WorkerDeath &death) { kept = death.kept; });
      });
  EXPECT_THAT(kept, ElementsAre("first", testing::SizeIs(100'000)));
}

TEST(Workers, AFileThatReachesItsTimeLimitKeepsItsFinishedKernels) {
  const Scratch scratch;
  std::string source = columnRead() + launchOf();
  scratch.write("a.cu", source);
  scratch.lint(); // Makes the precompiled header, which would use the time up.
  for (int copy = 0; copy < 200; ++copy)
    source += llvm::formatv("__global__ void slow{0}(int *g) {{ __shared__ int s[1024]; unsigned x = threadIdx.x;\n"
                            "  for (int i = 0; i < 100000; ++i) s[(x = x * x + i) % 1024] += i; g[0] = s[0]; }\n"
                            "void run{0}(int *g) {{ slow{0}<<<1, 1024>>>(g); }\n",
                            copy);
  scratch.write("a.cu", source);
  const CommandResult result = scratch.lint("--time-limit 2");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, testing::ContainsRegex("error: a.cu: it takes more than 2 s, and was stopped while .* kernel "
                                                 "'slow[0-9]+'; see --time-limit"));
  EXPECT_THAT(result.findings(), testing::Contains("a.cu:4 bank-conflict"));
  EXPECT_THAT(result.kernels(), testing::IsSupersetOf({"k analysed", "slow199 skipped"}));
}

TEST(Workers, AFileThatCrashesClangIsNamedAndTheRestAreReported) {
  const Scratch scratch;
  scratch.write("a.cu", columnRead());
  scratch.write("crash.cu", "#pragma clang __debug crash\n" + columnRead("lost"));
  const CommandResult result = scratch.lint();
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err,
              testing::ContainsRegex("crash.cu: its worker crashed .* while parsing; its last output: .*crash.cu:1:"));
  EXPECT_THAT(result.findings(), ElementsAre("a.cu:4 bank-conflict"));
  EXPECT_THAT(result.kernels(), ElementsAre("k partial", "lost skipped"));
}

} // namespace
} // namespace cudalint::test
