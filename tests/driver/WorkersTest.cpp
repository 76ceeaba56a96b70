#include "driver/engine/Workers.h"
#include "core/Assert.h"
#include "tests/support/Kernels.h"
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>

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

TEST(Workers, AFileThatCrashesClangIsNamedAndTheRestAreReported) {
  const Scratch scratch;
  scratch.write("a.cu", columnRead());
  scratch.write("crash.cu", "#pragma clang __debug crash\n" + columnRead("lost"));
  const CommandResult result = scratch.lint();
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err,
              testing::ContainsRegex("crash.cu: its worker crashed .* while parsing; its last output: .*crash.cu:1:"));
  EXPECT_THAT(result.findings(), ElementsAre("a.cu:4 bank-conflict"));
  EXPECT_THAT(result.kernels(), ElementsAre("k analysed", "lost skipped"));
}

} // namespace
} // namespace cudalint::test
