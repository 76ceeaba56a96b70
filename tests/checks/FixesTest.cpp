// The text that fixes write.
#include "driver/workspace/FileSearch.h"
#include "tests/support/Kernels.h"
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace cudalint::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

class Fixes : public testing::Test, public Scratch {
protected:
  /// Copies in the inputs that have a golden file, or should have none because nothing in them can be fixed.
  void copyInputs() const {
    shell("cp '" + inputPath("cases") + "'/*.cu '" + inputPath("fixes") +
          "'/*.cu . && rm accesses_the_compiler_merges.cu");
  }
};

TEST_F(Fixes, MatchTheGoldenFilesAndConverge) {
  copyInputs();
  lint("--fix --unsafe-fixes");
  for (const std::string &file : findSources(path(), path()).files) {
    const std::string name = llvm::sys::path::filename(file).str();
    const std::string golden = inputPath("fixes/golden/" + name + ".fixed");
    EXPECT_EQ(readFile(file), readFile(llvm::sys::fs::exists(golden) ? golden : inputPath("cases/" + name))) << name;
  }
  EXPECT_THAT(lint("--diff --unsafe-fixes").out, IsEmpty());
  EXPECT_EQ(lint("--checks bank-conflict,single-thread-fill").status, 0) << "a warning is left";
}

TEST_F(Fixes, GoldenFilesCompileWithNvcc) {
  if (shell("command -v nvcc").status != 0)
    GTEST_SKIP() << "no nvcc";
  const CommandResult result = shell("for file in '" + inputPath("fixes/golden") +
                                     "'/*; do nvcc -x cu -arch=sm_90 -ptx -o out.ptx \"$file\" || exit 1; done");
  EXPECT_EQ(result.status, 0) << result.err;
}

TEST_F(Fixes, ThePatchGivesWhatFixDoes) {
  copyInputs();
  write("no newline \"at end\".cu", llvm::StringRef(launchOf("k").insert(0, columnRead())).rtrim().str());
  shell("cp -r . ../patched");
  write("../all.patch", lint("--diff --unsafe-fixes").out);
  EXPECT_EQ(shell("diff -r . ../patched").status, 0) << "--diff changed a file";
  lint("--fix --unsafe-fixes");
  const CommandResult result = shell("cd ../patched && git apply ../all.patch && diff -r . ../tree");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

TEST_F(Fixes, UnsafeOnesWaitToBeAskedFor) {
  const std::string source = "__global__ void k(float *x) { x[0] = x[1] * 0.1; }\n";
  write("a.cu", source);
  lint("--fix");
  EXPECT_EQ(read("a.cu"), source);
  lint("--fix --unsafe-fixes");
  EXPECT_THAT(read("a.cu"), HasSubstr("0.1f;"));
}

TEST_F(Fixes, KeepLineEndsIndentationAndOtherBytes) {
  const std::string head =
      "\xEF\xBB\xBF// caf\xE9\r\n__global__ void k(float *out) {\r\n\t__shared__ float s[8][8];\r\n";
  const std::string tail =
      "\t__syncthreads();\r\n\tout[threadIdx.x] = s[1][2] + s[2][1];\r\n}\r\nvoid run(float *p) { k<<<1, 64>>>(p); }";
  write("a.cu", head +
                    "\tif (threadIdx.x == 0)\r\n\t\tfor (int y = 0; y < 8; y++)\r\n\t\t\tfor (int x = 0; x < 8; "
                    "x++)\r\n\t\t\t\ts[y][x] = y;\r\n" +
                    tail);
  lint("--fix");
  EXPECT_EQ(read("a.cu"),
            head +
                "\tfor (int cell = threadIdx.x; cell < 8 * 8; cell += blockDim.x) {\r\n\t\tconst int y = cell / 8;\r\n"
                "\t\tconst int x = cell % 8;\r\n\t\ts[y][x] = y;\r\n\t}\r\n" +
                tail);
}

TEST_F(Fixes, FollowClangFormat) {
  write("a.cu", columnRead() + launchOf());
  write(".clang-format", "SpacesInSquareBrackets: true\n");
  lint("--fix");
  EXPECT_THAT(read("a.cu"),
              testing::AllOf(HasSubstr("tile[ 32 ][ 32 + 1 ];"), HasSubstr("= tile[threadIdx.x][threadIdx.y];")));
}

TEST_F(Fixes, LetClangFormatChangeNoStringAndNoToken) {
  for (const auto &[style, statement] : {std::pair{"BasedOnStyle: LLVM", "(void)sizeof(TEXT(a+b));"},
                                         {"QualifierAlignment: Right", "const int unused = 0;"}}) {
    std::string kernel = columnRead();
    kernel.insert(kernel.find(';') + 1, statement);
    write("a.cu", "#define TEXT(x) #x\n" + kernel + launchOf());
    write(".clang-format", style);
    lint("--fix");
    EXPECT_THAT(read("a.cu"), testing::AllOf(HasSubstr("[32 + 1];"), HasSubstr(statement)));
  }
}

TEST_F(Fixes, GrowNoArrayWhereTheLaunchReservesAnUnknownAmount) {
  write("a.cu", columnRead() + "int reserved();\nvoid run(float *p) { k<<<1, dim3(32, 32), reserved()>>>(p); }\n");
  EXPECT_THAT(lint().findings(), testing::SizeIs(1));
  lint("--fix");
  EXPECT_THAT(read("a.cu"), testing::Not(HasSubstr("32 + 1")));
}

TEST_F(Fixes, KeepModesAndLinks) {
  write("real/a.cu", columnRead() + launchOf());
  write("b.cu", columnRead() + launchOf());
  shell("chmod 750 real/a.cu && ln -s real/a.cu link.cu && ln b.cu hard.txt");
  EXPECT_EQ(lint("--fix link.cu b.cu").status, 0);
  EXPECT_EQ(shell("stat -c %a real/a.cu; readlink link.cu; ls | wc -l").out, "750\nreal/a.cu\n4\n");
  for (const char *file : {"real/a.cu", "hard.txt"})
    EXPECT_THAT(read(file), HasSubstr("32 + 1"));
}

} // namespace
} // namespace cudalint::test
