// No output replaces an input, and a failed one leaves the old file whole.
#include "tests/support/Kernels.h"
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>

namespace cudalint::test {
namespace {

using testing::HasSubstr;

class OutputFiles : public testing::Test, public Scratch {
protected:
  OutputFiles() { write("a.cu", "#include \"sizes.def\"\n" + columnRead()); }
};

TEST_F(OutputFiles, NeverReplaceAnInput) {
  for (const char *name : {"b.cu", "unused.h", "sizes.def", "a.cuda", "b.cuda", ".cudalint.yaml"})
    write(name, "\n");
  shell("ln -s b.cu link.json && ln b.cu hard.json && cp -a . ../before");
  for (const char *arguments :
       {"--write-baseline *.cu", "-o *.cu", "-o *.cuda", "--format sarif=unused.h", "-o link.json", "-o hard.json",
        "-o sizes.def", "-o .cudalint.yaml", "--diff -o a.cu"}) {
    const CommandResult result = shell(std::string("cudalint --cuda-path none ") + arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_THAT(result.err, HasSubstr("will not overwrite")) << arguments;
  }
  EXPECT_EQ(shell("diff -r . ../before").status, 0);
}

TEST_F(OutputFiles, LeaveTheOldFileWhenTheDiskIsFull) {
  write("report.json", "old");
  const CommandResult result = shell(
      "trap '' XFSZ; ulimit -f 1; CUDALINT_CACHE_DIR= cudalint --cuda-path none --format sarif=report.json >/dev/null");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("cannot write 'report.json'"));
  EXPECT_EQ(read("report.json"), "old");
  EXPECT_EQ(shell("ls -A").out, "a.cu\nreport.json\n");
}

TEST_F(OutputFiles, KeepLinksAndPermissionsAndReachStreams) {
  shell("touch real.json && chmod 640 real.json && ln -s real.json link.json");
  const std::string expected = lint().out;
  lint("-o link.json");
  EXPECT_EQ(read("real.json"), expected);
  EXPECT_EQ(shell("test -L link.json && stat -c %a real.json").out, "640\n");
  EXPECT_EQ(lint("-o /dev/stdout").out, expected);
  EXPECT_EQ(lint("-o /dev/null").status, 1);
}

} // namespace
} // namespace cudalint::test
