// Which files a run reads, and which header belongs to which file.
#include "tests/support/Kernels.h"
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>

#include <unistd.h>

namespace cudalint::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class FileSearch : public testing::Test, public Scratch {};

TEST_F(FileSearch, ReadsWhatGitTracksWhateverIsIgnored) {
  for (const char *name : {"made/a.cu", "build/a.cu", ".tools/a.cu", "made-by-hand.cu"})
    write(name, columnRead());
  commitAll();
  write(".gitignore", "made*\n");
  write("made/untracked.cu", columnRead());
  write("made.cu", columnRead());
  EXPECT_THAT(lint().findings(), ElementsAre(".tools/a.cu:4 bank-conflict", "build/a.cu:4 bank-conflict",
                                             "made-by-hand.cu:4 bank-conflict", "made/a.cu:4 bank-conflict"));
}

TEST_F(FileSearch, SaysWhenGitCannotTellWhatItTracks) {
  write("build/a.cu", columnRead());
  write(".git", "damaged");
  const CommandResult result = lint();
  EXPECT_THAT(result.err, HasSubstr("ignored files were left out even if git tracks them"));
  EXPECT_THAT(result.err, HasSubstr("no kernel found in"));
  EXPECT_THAT(result.err, HasSubstr("hidden, build and git-ignored files and folders were left out"));
}

TEST_F(FileSearch, FailsOnAFolderOrAHeaderThatCannotBeRead) {
  write("a.cu", columnRead());
  write("locked/b.cu", columnRead());
  write("locked.h", columnRead());
  const std::string asUser = geteuid() ? "" : "setpriv --bounding-set=-dac_override,-dac_read_search --inh-caps=-all ";
  if (shell("chmod 0 locked locked.h && " + asUser + "test ! -r locked.h").status != 0)
    GTEST_SKIP() << "this user can read every file";
  const CommandResult result = shell(asUser + "cudalint --cuda-path none --format json");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("locked: the folder cannot be read: Permission denied"));
  EXPECT_THAT(result.err, HasSubstr("locked.h: Permission denied"));
  EXPECT_THAT(result.findings(), ElementsAre("a.cu:4 bank-conflict"));
  write(".cudalint.yaml", "exclude: [locked/, locked.h]\n");
  shell("mkdir empty");
  EXPECT_EQ(shell(asUser + "cudalint --cuda-path none").status, 1);
  shell("chmod 700 locked");
}

TEST_F(FileSearch, ReportsAndFixesTheHeaderThatTheParserChose) {
  for (const char *include : {"#include \"k.cuh\"\n", "#define NAME <k.cuh>\n#include NAME\n"}) {
    write("near/k.cuh", columnRead("k", "33"));
    write("far/away/k.cuh", columnRead());
    write("near/src/a.cu", include + launchOf());
    EXPECT_THAT(lint("-I far/away near/src/a.cu").findings(), ElementsAre("far/away/k.cuh:4 bank-conflict"));
    EXPECT_EQ(lint("-I far/away --fix").status, 0);
    EXPECT_THAT(read("far/away/k.cuh"), HasSubstr("32 + 1"));
  }
}

TEST_F(FileSearch, ReportsAKernelThatIsLaunchedFromAGeneratedHeader) {
  write("build/k.cuh", columnRead());
  write("a.cu", "#include \"k.cuh\"\nextern dim3 shape;\n" + launchOf("k", "shape"));
  EXPECT_THAT(lint("-I build").kernels(), ElementsAre("k partial"));
}

TEST_F(FileSearch, FindsTheSameHeadersFromAnyWorkingFolder) {
  write("project/CMakeLists.txt", "");
  write("project/common/size.h", "#define PITCH 32\n");
  write("project/kernels/gpu/a.cu", "#include \"size.h\"\n" + columnRead("k", "PITCH"));
  for (const std::string folder : {".", "project", "project/kernels/gpu", "/"})
    EXPECT_EQ(shell("cd " + folder + " && cudalint --cuda-path none " + path("project/kernels/gpu/a.cu")).status, 1)
        << folder;
}

} // namespace
} // namespace cudalint::test
