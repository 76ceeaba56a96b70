// Where a finding goes when its access is in a helper, and what hides it there.
#include "tests/support/Kernels.h"
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>

namespace cudalint::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char *kMove = "__device__ void move(int &to, const int &from) { to = from; }\n";
/// Three lines. Its own loop and index make the conflict on the second.
constexpr const char *kSumRow = "__device__ int sumRow(const int *rows) { int sum = 0;\n"
                                "  for (int i = 0; i < 2; ++i) sum += rows[threadIdx.x * 32 + 7 * i];\n"
                                "  return sum; }\n";

/// Five lines. The fourth races with the third, unless that ends in a barrier.
std::string reversal(const std::string &name, const std::string &third = "", const std::string &fourth = "") {
  return "__global__ void " + name + "(int *g) {\n  __shared__ int s[64];\n  move(s[threadIdx.x], g[threadIdx.x]); " +
         third + "\n  move(g[threadIdx.x], s[63 - threadIdx.x]); " + fourth + "\n} void run_" + name + "(int *g) { " +
         name + "<<<1, 64>>>(g); }\n";
}

/// Four lines, with the call on the third.
std::string rowSummer(const std::string &name, const std::string &callee = "sumRow") {
  return "__global__ void " + name + "(int *g) { __shared__ int s[1024];\n" +
         "  for (int i = threadIdx.x; i < 1024; i += 32) s[i] = g[i]; __syncthreads();\n  g[threadIdx.x] = " + callee +
         "(s);\n} void run_" + name + "(int *g) { " + name + "<<<1, 32>>>(g); }\n";
}

class Placement : public testing::Test, public Scratch {
protected:
  CommandResult races(const std::string &arguments = "") const { return lint("--checks shared-race " + arguments); }
  CommandResult conflicts(const std::string &arguments = "") const {
    return lint("--checks bank-conflict " + arguments);
  }
};

TEST_F(Placement, MovesPastAHelperThatOnlyHandsItsArgumentsOn) {
  write("a.cu", kMove + reversal("first") + reversal("second"));
  EXPECT_THAT(races().findings(), ElementsAre("a.cu:5 shared-race", "a.cu:10 shared-race"));
}

TEST_F(Placement, StaysInAHelperThatChoosesTheIndexAndCountsEachKernel) {
  write("a.cu", kSumRow + rowSummer("first") + rowSummer("second"));
  EXPECT_THAT(conflicts().findings(), ElementsAre("a.cu:2 bank-conflict", "a.cu:2 bank-conflict"));
  const CommandResult text = shell("cudalint --cuda-path none --checks bank-conflict");
  EXPECT_EQ(llvm::StringRef(text.out).count("[bank-conflict]"), 1U);
  EXPECT_THAT(text.out, HasSubstr("seen in 'first', and also in 'second'"));
  EXPECT_THAT(text.err, HasSubstr("not shown: 1 repeated in other kernels"));
}

TEST_F(Placement, MovesPastEachKindOfLibrary) {
  write("third_party/rows.h", kSumRow);
  write("include/tiles/rows.h", std::string("namespace tiles { ") + kSumRow + "}\n");
  write("../outside/rows.h", kSumRow);
  write("excluded/rows.h", kSumRow);
  write("own/rows.h", kSumRow);
  write(".cudalint.yaml", "exclude: [excluded/]\n");
  write("a.cu", "#include \"third_party/rows.h\"\n" + rowSummer("vendored"));
  write("b.cu", "#include <tiles/rows.h>\n" + rowSummer("named", "tiles::sumRow"));
  write("c.cu", "#include \"../outside/rows.h\"\n" + rowSummer("outside"));
  write("d.cu", "#include \"excluded/rows.h\"\n" + rowSummer("excluded"));
  write("e.cu", "#include \"own/rows.h\"\n" + rowSummer("own"));
  EXPECT_THAT(conflicts().findings(),
              ElementsAre("a.cu:4 bank-conflict", "b.cu:4 bank-conflict", "c.cu:4 bank-conflict",
                          "d.cu:4 bank-conflict", "own/rows.h:2 bank-conflict"));
}

TEST_F(Placement, ShowsBothChainsOfARaceWithTheAuthorsFramesFirst) {
  write("move.h", kMove);
  write("a.cu", "#include \"move.h\"\n" + reversal("k"));
  EXPECT_THAT(shell("cudalint --cuda-path none --checks shared-race").out,
              testing::ContainsRegex("writes it at line 4,.*\n  note: the other access: a.cu:4:3\n"
                                     "  note: this call ends in: move.h:1:[0-9]+\n"
                                     "  note: the other call ends in: move.h:1:[0-9]+\n"));
}

TEST_F(Placement, ShortensLongTemplateArgumentsForPeople) {
  const std::string pair = "Pair<unsigned long long, unsigned long long>";
  const std::string arguments = "<Pair<" + pair + ", " + pair + ">, 32>";
  write("a.cu", "template <class, class> struct Pair {};\ntemplate <class, int N>\n" + columnRead("k", "N") +
                    launchOf("k" + arguments));
  EXPECT_THAT(shell("cudalint --cuda-path none").out, HasSubstr("(k<Pair<...>, 32>, block 32x32"));
  EXPECT_THAT(lint().out, HasSubstr("\"instantiation\": \"k" + arguments));
}

TEST_F(Placement, NolintWorksOnEachLineOfTheChain) {
  write("a.cu", kMove + reversal("first", "", "// NOLINT(shared-race)") + reversal("second"));
  EXPECT_THAT(races("--report-unused-nolint").findings(), ElementsAre("a.cu:10 shared-race"));
  write("a.cu", std::string("// NOLINTNEXTLINE(shared-race)\n") + kMove + reversal("first") + reversal("second"));
  EXPECT_THAT(races("--report-unused-nolint").findings(), IsEmpty());
}

TEST_F(Placement, NolintInAHelperLeavesItsOtherAccesses) {
  write("a.cu", "__device__ int add(const int &a, const int &b) { return a + // NOLINT\n b; }\n"
                "#define TWO(s) add(s[threadIdx.x * 32], s[threadIdx.x * 16 + 1])\n" +
                    rowSummer("k", "TWO"));
  const CommandResult result = conflicts();
  EXPECT_THAT(result.findings(), ElementsAre("a.cu:6 bank-conflict"));
  EXPECT_THAT(result.out, HasSubstr("16-way"));
}

TEST_F(Placement, NolintOnOneCallLeavesTheOtherCallsOfAHelper) {
  write("a.cu", kSumRow + rowSummer("k", "sumRow(s + 1) + // NOLINT\n sumRow"));
  EXPECT_THAT(conflicts().findings(), ElementsAre("a.cu:2 bank-conflict"));
}

TEST_F(Placement, ABaselineGoesByTheKernel) {
  write("a.cu", kSumRow + rowSummer("old"));
  conflicts("--write-baseline known.json");
  write("a.cu", kSumRow + rowSummer("young") + rowSummer("old"));
  const CommandResult result = conflicts("--baseline known.json");
  EXPECT_THAT(result.findings(), ElementsAre("a.cu:2 bank-conflict"));
  EXPECT_THAT(result.out, HasSubstr("\"kernel\": \"young\""));
}

TEST_F(Placement, ABaselineEntryForAHelpersLineHidesAllThatEndThere) {
  write("a.cu", kMove + reversal("first") + reversal("second"));
  write("known.json", R"({"cudalint_baseline": 1, "findings": [{"file": "a.cu", "check": "shared-race", "kernel": "",
    "code": "__device__voidmove(int&to,constint&from){to=from;}"}]})");
  EXPECT_EQ(races("--baseline known.json").status, 0);
}

TEST_F(Placement, SinceGoesByTheKernel) {
  write("a.cu", kMove + reversal("old") + reversal("young", "__syncthreads();"));
  commitAll();
  write("a.cu", kMove + reversal("old") + reversal("young"));
  EXPECT_THAT(races("--since HEAD").findings(), ElementsAre("a.cu:10 shared-race"));
}

} // namespace
} // namespace cudalint::test
