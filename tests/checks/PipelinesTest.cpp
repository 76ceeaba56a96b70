// Correct kernels with asynchronous copies and barriers of their own, and the same kernels with one mistake each.
#include "frontend/Environment.h"
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint::test {
namespace {

using llvm::StringRef;
using testing::HasSubstr;

class Pipelines : public testing::TestWithParam<bool>, public Scratch {
protected:
  void SetUp() override {
    if (GetParam() && llvm::cantFail(findEnvironment("")).toolkit.empty())
      GTEST_SKIP() << "no CUDA toolkit";
  }

  CommandResult check(const std::string &source, const std::string &options = "") const {
    write("a.cu", source);
    return shell(
        "cudalint --arch sm_90a --checks shared-race,divergent-barrier,shared-out-of-bounds,uninitialized-shared " +
        options + (GetParam() ? "" : " --cuda-path none"));
  }

  /// The report on `specialised.cu` with one text replaced.
  std::string reportWith(StringRef before, StringRef after) const {
    const std::string source = readFile(inputPath("pipelines/specialised.cu"));
    const auto [head, tail] = StringRef(source).split(before);
    EXPECT_FALSE(tail.empty()) << before.str();
    const CommandResult result = check((head + after + tail).str(), "--show-unchecked");
    return result.out + result.err;
  }
};

TEST_P(Pipelines, AreCleanUntilANeededLineIsDeleted) {
  for (const char *name : {"pipelines/copies.cu", "pipelines/specialised.cu"}) {
    const std::string source = readFile(inputPath(name));
    const CommandResult clean = check(source, "--require-checked shared-race");
    EXPECT_EQ(clean.status, 0) << clean.err;
    EXPECT_EQ(clean.out, "");
    for (const StringRef line : llvm::split(source, '\n'))
      if (line.ends_with("// needed"))
        EXPECT_THAT(check(std::string(source).erase(line.data() - source.data(), line.size())).out,
                    testing::ContainsRegex("shared-race|divergent-barrier"))
            << name << ":" << StringRef(source).take_front(line.data() - source.data()).count('\n') + 1;
  }
}

TEST_P(Pipelines, HangWithAWrongCount) {
  EXPECT_THAT(reportWith("start(empty[stage], 1)", "start(empty[stage], 4)"),
              testing::AllOf(HasSubstr("error: this wait never ends"), HasSubstr("gets 1 of the 4 arrivals")));
  EXPECT_THAT(reportWith("sizeof a[0] + sizeof b[0]", "2 * sizeof a[0]"),
              testing::AllOf(HasSubstr("error: this wait never ends"), HasSubstr("expects 7168 bytes more")));
  EXPECT_THAT(reportWith("sync_at(2, 64)", "sync_at(3, 96)"), HasSubstr("error: this wait never ends"));
}

TEST_P(Pipelines, SayWhichWaitIsMissingAndForWhichStage) {
  EXPECT_THAT(reportWith("wait_group.sync.aligned 0", "wait_group.sync.aligned 1"),
              HasSubstr("the wait at line 83 leaves the wgmma for stage 0 pending"));
  EXPECT_THAT(reportWith("sizeof a[0] + sizeof b[0]", "sizeof a[0]"), HasSubstr("race on 'b'"));
}

TEST_P(Pipelines, LeaveAGapWhereDataDecidesAnArrival) {
  const std::string report = reportWith("if (threadIdx.x == 0)\n", "if (out[threadIdx.x] > 0)\n");
  EXPECT_THAT(report, HasSubstr("it is not known what the wait at line 66 waits for"));
  EXPECT_THAT(report, HasSubstr("0 errors, 0 warnings"));
}

TEST_P(Pipelines, NameThePartOfDynamicMemory) {
  EXPECT_THAT(check("__global__ void k(float *g) {\n  extern __shared__ float memory[];\n"
                    "  float *sQ = memory, *sK = sQ + 64, *row = sK + threadIdx.x;\n  *row = g[0];\n"
                    "  g[threadIdx.x] = sK[63 - threadIdx.x];\n}\nvoid f(float *g) { k<<<1, 64, 512>>>(g); }\n")
                  .out,
              HasSubstr("error: race on 'sK'"));
}

INSTANTIATE_TEST_SUITE_P(WithAndWithoutTheToolkit, Pipelines, testing::Bool());

} // namespace
} // namespace cudalint::test
