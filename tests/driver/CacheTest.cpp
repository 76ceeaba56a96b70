#include "tests/support/Kernels.h"
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>

namespace cudalint::test {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

class Cache : public testing::Test, public Scratch {
protected:
  Cache() {
    write("a.cu",
          "#include \"size.h\"\n#ifndef PITCH\n#define PITCH 32\n#endif\n" + columnRead("k", "PITCH") + launchOf());
  }
  CommandResult lintWithCache(const std::string &folder, const std::string &arguments = "") const {
    return shell("CUDALINT_CACHE_DIR=" + folder + " cudalint --cuda-path none --format json " + arguments);
  }
};

TEST_F(Cache, NoticesEachThingThatChangesAResult) {
  EXPECT_THAT(lint("-I ../include").findings(), SizeIs(1));
  write("../include/size.h", "#define PITCH 33\n");
  EXPECT_THAT(lint("-I ../include").findings(), IsEmpty());
  write("../include/size.h", "#define PITCH 64\n");
  EXPECT_THAT(lint("-I ../include").findings(), SizeIs(1));
  write("size.h", "#define PITCH 35\n");
  EXPECT_THAT(lint("-I ../include").findings(), IsEmpty());
}

TEST_F(Cache, NeverChangesTheReport) {
  write("b.cu", columnRead("other"));
  const std::string expected = lintWithCache("''", "-j1").out;
  EXPECT_THAT(expected, testing::HasSubstr("bank-conflict"));
  EXPECT_EQ(lintWithCache("/proc/cannot-be-written").out, expected);
  shell("for i in 1 2 3; do CUDALINT_CACHE_DIR=../cache cudalint --cuda-path none --format json -o ../$i.json & done; "
        "wait");
  for (const char *report : {"../1.json", "../2.json", "../3.json"})
    EXPECT_EQ(read(report), expected);
  EXPECT_EQ(lintWithCache("../cache").out, expected);
  EXPECT_EQ(lintWithCache("../cache", "--no-cache").out, expected);
  shell("truncate -s 100 ../cache/llvmcache-*");
  EXPECT_EQ(lintWithCache("../cache").out, expected);
}

TEST_F(Cache, SparesTheParse) {
  lint();
  // No worker could finish within one megabyte.
  EXPECT_THAT(lint("--memory-limit 1").findings(), SizeIs(1));
  EXPECT_EQ(lint("--memory-limit 1 --no-cache").status, 2);
}

} // namespace
} // namespace cudalint::test
