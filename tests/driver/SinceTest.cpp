// `--since` over several repositories, and over files that are in no commit.
#include "tests/support/Kernels.h"
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>

namespace cudalint::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Since : public testing::Test, public Scratch {};

TEST_F(Since, TakesEverythingAsNewBeforeTheFirstCommit) {
  write("a.cu", columnRead("k", "33"));
  shell("git init -q && git add a.cu");
  EXPECT_EQ(lint("--since HEAD").status, 0);
  write("a.cu", columnRead());
  EXPECT_THAT(lint("--since HEAD").findings(), ElementsAre("a.cu:4 bank-conflict"));
}

TEST_F(Since, ComparesASubmoduleWithTheCommitThatItHad) {
  write("library/a.cu", columnRead("old") + columnRead("young", "33"));
  commitAll("library");
  commitAll();
  EXPECT_THAT(lint("--since HEAD").findings(), IsEmpty());
  write("library/a.cu", columnRead("old") + columnRead("young"));
  commitAll("library");
  commitAll();
  EXPECT_THAT(lint("--since HEAD~1").findings(), ElementsAre("library/a.cu:9 bank-conflict"));
  EXPECT_THAT(lint("--since HEAD~1 library").findings(), ElementsAre("library/a.cu:9 bank-conflict"));
  EXPECT_THAT(lint("--since HEAD").findings(), IsEmpty());
  // As git runs a hook.
  EXPECT_EQ(shell("GIT_DIR=$PWD/.git GIT_INDEX_FILE=$PWD/.git/index cudalint --cuda-path none --since HEAD").status, 0);
}

TEST_F(Since, AsksEachRepositoryThatIsGiven) {
  write("first/a.cu", columnRead());
  write("second/a.cu", columnRead("k", "33"));
  commitAll("first");
  commitAll("second");
  write("second/a.cu", columnRead());
  EXPECT_THAT(lint("--since HEAD first second").findings(), ElementsAre("second/a.cu:4 bank-conflict"));
  shell("git -C first tag only-here");
  EXPECT_THAT(lint("--since only-here first second").err, HasSubstr("--since only-here in 'second': "));
  write("third/a.cu", columnRead());
  EXPECT_THAT(lint("--since HEAD first third").err, HasSubstr("'third' is in none"));
}

TEST_F(Since, TakesTheKernelsOfAnIgnoredFileAsNewAndItsConstantsAsOld) {
  write(".gitignore", "made/\n");
  write("made/size.h", "#define PITCH 32\n");
  write("made/b.cu", columnRead());
  write("a.cu", "#include \"made/size.h\"\n" + columnRead("k", "PITCH"));
  commitAll();
  write("a.cu", read("a.cu") + "// More.\n");
  EXPECT_THAT(lint("--since HEAD a.cu made/b.cu").findings(), ElementsAre("made/b.cu:4 bank-conflict"));
}

TEST_F(Since, SeesWhatADeletedHeaderHid) {
  write("early/size.h", "#define PITCH 33\n");
  write("late/size.h", "#define PITCH 32\n");
  write("a.cu", "#include <size.h>\n" + columnRead("k", "PITCH"));
  commitAll();
  shell("rm early/size.h");
  EXPECT_THAT(lint("--since HEAD -I early -I late").findings(), ElementsAre("a.cu:5 bank-conflict"));
}

TEST_F(Since, SeesAChangeInAHeaderThatAMacroNames) {
  write("size.def", "#define PITCH 33\n");
  write("a.cu", "#define SIZES \"size.def\"\n#include SIZES\n" + columnRead("k", "PITCH"));
  commitAll();
  write("size.def", "#define PITCH 32\n");
  EXPECT_THAT(lint("--since HEAD").findings(), ElementsAre("a.cu:6 bank-conflict"));
}

} // namespace
} // namespace cudalint::test
