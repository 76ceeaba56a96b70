#include "driver/engine/Workers.h"
#include "frontend/Environment.h"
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

TEST_F(Cache, NoticesWhereALookupWouldNowLead) {
  write("../late/size.h", "#if __has_include(<tuned.h>)\n#define PITCH 33\n#endif\n");
  const auto count = [&] { return lint("-I ../early -I ../late").findings().size(); };
  EXPECT_EQ(count(), 1U);
  write("../late/tuned.h", "");
  EXPECT_EQ(count(), 0U);
  shell("rm ../late/tuned.h");
  EXPECT_EQ(count(), 1U);
  write("../33.h", "#define PITCH 33\n");
  shell("mkdir ../early && ln -s ../33.h ../early/size.h");
  EXPECT_EQ(count(), 0U);
  shell("ln -sf ../late/size.h ../early/size.h");
  EXPECT_EQ(count(), 1U);
}

TEST_F(Cache, NoticesTheIncludeFoldersOfTheEnvironment) {
  write("../elsewhere/size.h", "#define PITCH 33\n");
  EXPECT_EQ(lint().status, 1);
  EXPECT_EQ(shell("CPATH=../elsewhere cudalint --cuda-path none").status, 0);
}

TEST_F(Cache, NoticesANewStyleForFixes) {
  const std::string plain = lint().out;
  write(".clang-format", "ColumnLimit: 30\n");
  EXPECT_NE(lint().out, plain);
  EXPECT_EQ(lint().out, lint("--no-cache").out);
}

TEST_F(Cache, MakesADamagedPrecompiledHeaderAgain) {
  const std::string expected = lintWithCache("../cache").out;
  const std::string damage = "f=$(echo ../cache/*.pch) && touch -r $f ../time && n=$(($(stat -c %s $f) / 4096)) && "
                             "dd if=/dev/zero of=$f bs=4096 seek=$((n / 2)) count=$((n / 4)) conv=notrunc";
  for (const char *keepsTime : {"", " && touch -r ../time $f"}) {
    ASSERT_EQ(shell(damage + keepsTime).status, 0);
    EXPECT_EQ(lintWithCache("../cache", "--no-cache").out, expected);
  }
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

TEST_F(Cache, KeepsTheMeaningOfFilesThatUseThrustOrCub) {
  if (llvm::cantFail(findEnvironment("")).toolkit.empty())
    GTEST_SKIP() << "no CUDA toolkit";
  const std::string kernel = columnRead("k", "PITCH") + launchOf();
  write("a.cu", "#include <cub/block/block_reduce.cuh>\n#define PITCH sizeof(cub::Uninitialized<char[32]>)\n" + kernel);
  write("renamed.cu", "#define CUB_WRAPPED_NAMESPACE mine\n#include <cub/util_type.cuh>\n"
                      "#define PITCH sizeof(mine::cub::Uninitialized<char[32]>)\n" +
                          kernel);
  write("clash.cu", "#include <thrust/version.h>\nnamespace cub { constexpr int BlockScan = 32; }\n"
                    "#define PITCH cub::BlockScan\n" +
                        kernel);
  write("own/cub/util_type.cuh", "namespace cub { constexpr int kOwn = 32; }\n");
  write("own/a.cu", "#include \"cub/util_type.cuh\"\n#define PITCH cub::kOwn\n" + kernel);
  const CommandResult result = shell("cudalint --format json");
  EXPECT_THAT(result.findings(), SizeIs(4)) << result.err;
  EXPECT_EQ(shell("CUDALINT_CACHE_DIR= cudalint --format json").out, result.out);
}

TEST_F(Cache, SparesTheParse) {
  if (!kCanLimitMemory)
    GTEST_SKIP() << "this build cannot limit memory";
  lint();
  // No worker could finish within one megabyte.
  EXPECT_THAT(lint("--memory-limit 1").findings(), SizeIs(1));
  EXPECT_EQ(lint("--memory-limit 1 --no-cache").status, 2);
}

TEST_F(Cache, FilesShareAPreludeUnlessItsHeadersReadTheirMacros) {
  write("a.cu", "#include <cassert>\n__global__ void k(int *p) { assert(p == UNDECLARED); p[0] = OWN_VALUE; }\n");
  const auto statusAndPreludes = [&](const std::string &flags) {
    return shell("CUDALINT_CACHE_DIR=../cache cudalint --cuda-path none --strict " + flags +
                 "; echo $? $(ls ../cache/*.pch | wc -l)")
        .out;
  };
  EXPECT_EQ(statusAndPreludes("-DUNDECLARED=0 -DOWN_VALUE=1"), "0 1\n");
  EXPECT_EQ(statusAndPreludes("-DUNDECLARED=0 -DOWN_VALUE=2"), "0 1\n");
  EXPECT_EQ(statusAndPreludes("-DNDEBUG -DOWN_VALUE=2"), "0 2\n");
  EXPECT_EQ(statusAndPreludes("-DNDEBUG -DOWN_VALUE=3"), "0 2\n");
}

} // namespace
} // namespace cudalint::test
