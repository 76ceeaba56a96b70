// What --dump prints.
#include "tests/support/Kernels.h"
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>

namespace cudalint::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

struct Dump : testing::Test, Scratch {
  Dump() { write("a.cu", columnRead() + launchOf() + columnRead("other", "33")); }
};

TEST_F(Dump, PrintsEachStageAndLeavesTheReportAsItIs) {
  const CommandResult plain = lint();
  const CommandResult result = lint("--dump=ir,program,launches,trace,facts");
  EXPECT_EQ(result.out, plain.out);
  EXPECT_EQ(result.status, plain.status);
  for (const char *line : {"== ir of k\n", "define dso_local ptx_kernel void @_Z1kPf", " = threadIdx.y\n",
                           "  barrier  ; line 3\n", "== launches of k\ngrid 1, block 32x32, dynamic bytes 0",
                           "line 4: read 4 bytes of tile at 0 128 256 384 ... by threads 0-1023\n",
                           "line 4: read tile, 32 ways in 32 wavefronts", "== facts of other\n"})
    EXPECT_THAT(result.err, HasSubstr(line));
}

TEST_F(Dump, PrintsOnlyWhatIsAskedFor) {
  EXPECT_THAT(lint("--dump=facts --dump-kernel other").err,
              AllOf(HasSubstr("== facts of other"), Not(HasSubstr("== facts of k")), Not(HasSubstr("== trace"))));
}

TEST_F(Dump, RefusesAnUnknownStage) {
  const CommandResult result = lint("--dump=ast");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("use one of ir, program, launches, trace, facts"));
}

} // namespace
} // namespace cudalint::test
