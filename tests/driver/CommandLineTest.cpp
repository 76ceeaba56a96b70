#include "checks/Checks.h"
#include "tests/support/Kernels.h"
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>

namespace cudalint::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class CommandLine : public testing::Test, public Scratch {
protected:
  CommandLine() { write("a.cu", columnRead() + launchOf()); }
};

TEST_F(CommandLine, BadInputGetsOneLineThatNamesIt) {
  for (const auto &[arguments, named] :
       std::vector<std::pair<std::string, std::string>>{{"absent.cu", "absent.cu"},
                                                        {"--colour", "--colour"},
                                                        {"--checks bank-conflicts", "'bank-conflict'"},
                                                        {"--fail-on all", "'all'"},
                                                        {"--block 64,64", "64,64"},
                                                        {"--arch pascal", "pascal"},
                                                        {"-j many", "many"},
                                                        {"-p absent", "absent"},
                                                        {"--cuda-path absent", "absent"},
                                                        {"explain race", "'race'"},
                                                        {"-o absent/report", "absent/report"}}) {
    const CommandResult result = shell("cudalint " + arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_THAT(result.err, HasSubstr(named));
    EXPECT_EQ(llvm::StringRef(result.err).count('\n'), 1U) << result.err;
  }
}

TEST_F(CommandLine, StatusFollowsTheChecksAndTheLevel) {
  EXPECT_EQ(lint().status, 1);
  EXPECT_EQ(lint("--fail-on error").status, 0);
  EXPECT_EQ(lint("--checks -bank-conflict").status, 0);
  EXPECT_EQ(lint("--checks unused-result").status, 0);
}

TEST_F(CommandLine, TextTeachesTheFinding) {
  const CommandResult result = shell("cudalint --cuda-path none");
  EXPECT_THAT(result.out, testing::StartsWith(R"(a.cu:4:41: warning: 32-way bank conflict reading 'tile' [bank-conflict]
    4 |   out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
      |                                         ^~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
  note: lanes are 128 bytes apart, so all 32 hit bank 0: 32 wavefronts where 1 would do (block 32x32, launched at line 6)
  cost: about )"));
  EXPECT_THAT(result.out,
              HasSubstr("  fix:  pad each row by 1 element, for 128 more bytes: tile[32][32 + 1]; estimated"));
  EXPECT_THAT(result.err, HasSubstr("1 kernel: 1 analysed, 0 partial, 0 skipped"));
}

TEST_F(CommandLine, ColourIsForTerminalsThatWantIt) {
  if (shell("command -v script").status != 0)
    GTEST_SKIP() << "no `script` to provide a terminal";
  const std::string inTerminal = " TERM=xterm script -qc 'cudalint --cuda-path none' /dev/null";
  EXPECT_THAT(shell("NO_COLOR=" + inTerminal).out, HasSubstr("\033[0;1;35mwarning"));
  EXPECT_THAT(shell("NO_COLOR=1" + inTerminal).out, Not(HasSubstr("\033[0")));
}

TEST_F(CommandLine, ExplainPrintsEachPageOfTheManual) {
  for (const CheckInfo &check : allChecks())
    EXPECT_EQ(shell("cudalint explain " + check.name.str()).out,
              readFile(CUDALINT_SOURCE_DIR "/docs/checks/" + check.name.str() + ".md"));
  EXPECT_THAT(shell("cudalint --help").out, HasSubstr("--fail-on"));
  EXPECT_THAT(shell("cudalint --version").out, testing::MatchesRegex("cudalint [0-9.]+\n"));
}

} // namespace
} // namespace cudalint::test
