// What a run says of the code that it did not check.
#include "tests/support/Kernels.h"
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>

namespace cudalint::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// Five lines. The index on the third comes from data.
std::string scatter(const std::string &name) {
  return "__global__ void " + name + "(int *g) {\n  __shared__ int s[64];\n  s[g[threadIdx.x]] = threadIdx.x;\n" +
         "  __syncthreads(); g[threadIdx.x] = s[threadIdx.x];\n} void run_" + name + "(int *g) { " + name +
         "<<<1, 64>>>(g); }\n";
}

class Status : public testing::Test, public Scratch {
protected:
  Status() { write("a.cu", scatter("scatter") + columnRead("k", "33") + launchOf()); }
  CommandResult text(const std::string &arguments = "") const {
    return shell("cudalint --cuda-path none " + arguments);
  }
};

TEST_F(Status, TheSummaryIsShortAndTheReportHasEachGap) {
  const CommandResult result = lint();
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.kernels(), ElementsAre("scatter partial", "k analysed"));
  EXPECT_THAT(result.out,
              testing::ContainsRegex("\"check\": \"shared-race\",\\s+\"file\": \"a.cu\",\\s+\"line\": 3,\\s+"
                                     "\"reason\": \"the index into 's' at line 3 depends on data\""));
  EXPECT_THAT(result.err, HasSubstr("races: checked in 1 of the 2 kernels that use shared memory"));
  EXPECT_THAT(result.err, Not(HasSubstr("depends on data")));
  EXPECT_THAT(text("--show-unchecked").err, HasSubstr("the index into 's' at line 3 depends on data"));
}

TEST_F(Status, RequireCheckedFailsOnlyForTheChecksThatItNames) {
  EXPECT_EQ(text("--require-checked all").status, 1);
  EXPECT_EQ(text("--require-checked=shared-race").status, 1);
  EXPECT_EQ(text("--require-checked=divergent-barrier").status, 0);
  EXPECT_EQ(text("--require-checked all --checks divergent-barrier").status, 0);
  write(".cudalint.yaml", "require-checked: [shared-race]\n");
  EXPECT_THAT(text("--format github").out, HasSubstr("::error file=a.cu,line=1,title=cudalint::kernel 'scatter'"));
}

TEST_F(Status, SinceListsAndRequiresOnlyTheChangedKernels) {
  commitAll();
  EXPECT_EQ(text("--since HEAD --require-checked all").status, 0);
  write("a.cu", read("a.cu") + scatter("young"));
  const CommandResult result = text("--since HEAD");
  EXPECT_THAT(result.err, HasSubstr("'young'"));
  EXPECT_THAT(result.err, Not(HasSubstr("'scatter'")));
  EXPECT_EQ(text("--since HEAD --require-checked all").status, 1);
}

TEST_F(Status, AKernelThatAChangeElsewhereSpoilsGetsAnAnnotation) {
  write("size.h", "#define PITCH 33\n");
  write("a.cu", "#include \"size.h\"\n" + columnRead("k", "PITCH") + columnRead("broken", "UNKNOWN"));
  commitAll();
  write("size.h", "\n");
  const std::string annotations = text("--since HEAD --format github").out;
  EXPECT_THAT(annotations, HasSubstr("::warning file=a.cu,line=2,title=cudalint::kernel 'k' was skipped"));
  EXPECT_THAT(annotations, Not(HasSubstr("broken")));
}

TEST_F(Status, AKernelIsPartialIfOneOfItsIncludersSpoilsIt) {
  write("k.cuh", columnRead("k", "PITCH"));
  write("a.cu", "#define PITCH 33\n#include \"k.cuh\"\n" + launchOf());
  EXPECT_THAT(lint().kernels(), ElementsAre("k analysed"));
  write("b.cu", "#include \"k.cuh\"\n" + launchOf());
  EXPECT_THAT(lint().kernels(), ElementsAre("k partial"));
}

TEST_F(Status, ALaunchInAnotherFileCountsBesideTheKernelsOwn) {
  write("a.cu", columnRead("k", "33") + launchOf());
  write("b.cu", "__global__ void k(float *);\n" + launchOf("k", "64"));
  EXPECT_THAT(lint("--checks shared-out-of-bounds").findings(), ElementsAre("a.cu:4 shared-out-of-bounds"));
}

TEST_F(Status, ARunWithNoKernelSaysWhereItLooked) {
  write("host/main.cpp", "int main() {}\n");
  EXPECT_THAT(text("host").err, HasSubstr("no kernel found in 'host', where 1 source file was read"));
}

} // namespace
} // namespace cudalint::test
