#include "driver/engine/Fixing.h"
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
using testing::StartsWith;

class Fixes : public testing::Test, public Scratch {
protected:
  /// Copies in the inputs that have a golden file, or should have none because nothing in them can be fixed.
  void copyInputs() const {
    shell("cp '" + inputPath("cases") + "'/*.cu '" + inputPath("fixes") +
          "'/*.cu . && rm accesses_the_compiler_merges.cu");
  }

  /// "safe", "unsafe: CONDITION" or "none: REASON", for the kernel's first finding of the check.
  std::string fixFor(const std::string &check, const std::string &body, const std::string &block = "128",
                     const std::string &before = "") const {
    write("a.cu", before + "\n#define T threadIdx.x\n__global__ void k(const float *in, float *out) {\n" + body +
                      "\n}\nvoid run(float *a, float *b) { k<<<2, " + block + ", 4096>>>(a, b); }\n");
    const llvm::json::Object report = lint("a.cu --checks " + check).json();
    if (report.getArray("findings")->empty())
      return "no finding";
    const llvm::json::Object &finding = *report.getArray("findings")->front().getAsObject();
    const llvm::json::Object *fix = finding.getObject("fix");
    if (!fix)
      return "none: " + finding.getString("no_fix_reason").value_or("").str();
    return fix->get("condition") ? "unsafe: " + fix->getString("condition")->str() : "safe";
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
  EXPECT_THAT(lint("--checks bank-conflict,single-thread-fill,single-use-shared").findings(), IsEmpty());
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

TEST_F(Fixes, LayoutsAreUnsafeOrRefusedWhereTheArrayIsUsedAsAWhole) {
  const auto withTile = [&](const std::string &more, const std::string &before = "") {
    return fixFor(
        "bank-conflict",
        "__shared__ float s[32][32]; s[threadIdx.y][T] = in[T]; __syncthreads(); out[T] = s[T][threadIdx.y];\n" + more,
        "dim3(32, 32)", before);
  };
  EXPECT_EQ(withTile(""), "safe");
  EXPECT_THAT(withTile("out[T + 32] = ((float *)s)[T + 40];"), StartsWith("none: 's' is flattened"));
  EXPECT_THAT(withTile("out[T + 32] = (&s[0][0])[T + 40];"), StartsWith("none: "));
  EXPECT_THAT(withTile("out[T + 32] = first(s);", "__device__ float first(float (*p)[32]) { return p[1][1]; }"),
              StartsWith("none: 's' is flattened"));
  EXPECT_THAT(withTile("out[32] = sizeof(s);"), StartsWith("unsafe: the code that takes the size"));
  EXPECT_THAT(withTile("const float *row = s[1]; out[T + 32] = row[T];"), StartsWith("unsafe: no pointer into 's'"));
  EXPECT_THAT(withTile("#ifdef OTHER\nmemset(s, 0, 4096);\n#endif"), StartsWith("unsafe: the uses of 's' outside"));
}

TEST_F(Fixes, MacroBodiesAndOtherFilesAreLeftAlone) {
  const std::string use = "AT(T * 32) = in[T]; __syncthreads(); out[T] = AT(T);";
  EXPECT_THAT(fixFor("bank-conflict", "__shared__ float s[1024];" + use, "32", "#define AT(i) s[i]"),
              HasSubstr("body of a macro"));
  write("tile.cuh", "__shared__ float s[32][32];\n");
  EXPECT_THAT(
      fixFor("bank-conflict", "s[T][0] = in[T]; __syncthreads(); out[T] = s[0][0];", "32", "#include \"tile.cuh\""),
      HasSubstr("not among the paths given"));
}

TEST_F(Fixes, AFillIsSharedOnlyWhereEveryThreadCanTakePart) {
  const auto fill = [&](const std::string &code) {
    return fixFor("single-thread-fill", "__shared__ float s[64];" + code + " out[T] = s[T % 64] + s[0];");
  };
  const std::string loop = "for (int i = 0; i < 64; i++) s[i] = in[i];";
  EXPECT_EQ(fill("if (T == 0) " + loop + " __syncthreads();"), "safe");
  EXPECT_EQ(fill("if (T == 0) " + loop), "none: no barrier follows the fill");
  EXPECT_EQ(fill("if (T >= 100) return; if (T == 0) " + loop + " __syncthreads();"),
            "none: not every thread reaches the fill");
  EXPECT_THAT(fill("if (blockIdx.x * 128 + T == 0) " + loop + " __syncthreads();"),
              StartsWith("none: the guard may choose no thread"));
  EXPECT_THAT(
      fill("int g = blockIdx.x * 128 + T; if (T == 0) for (int i = 0; i < 64; i++) s[i] = in[g + i]; __syncthreads();"),
      HasSubstr("may differ between threads"));
  EXPECT_THAT(fill("float sum = 0; if (T == 0) for (int i = 0; i < 64; i++) sum += s[i] = in[i]; __syncthreads(); "
                   "out[T + 128] = sum;"),
              StartsWith("none: "));
}

TEST_F(Fixes, ABufferGoesSafelyOnlyIfEachThreadReadsWhatItWrote) {
  const auto buffer = [&](const std::string &code) {
    return fixFor("single-use-shared", "__shared__ float s[128];" + code);
  };
  EXPECT_EQ(buffer("s[T] = in[T]; __syncthreads(); out[T] = s[T];"), "safe");
  EXPECT_THAT(buffer("s[T] = in[T + 1]; __syncthreads(); out[T] = s[T];"), HasSubstr("do not overlap"));
  EXPECT_THAT(buffer("if (threadIdx.y == 0) s[T] = in[T]; __syncthreads(); out[T] = s[T];"),
              StartsWith("unsafe: in every launch"));
  EXPECT_THAT(buffer("float *mine = s + T; *mine = in[T]; __syncthreads(); out[T] = *mine;"), StartsWith("none: "));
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

TEST_F(Fixes, KeepModesAndLinks) {
  write("real/a.cu", columnRead() + launchOf());
  write("b.cu", columnRead() + launchOf());
  shell("chmod 750 real/a.cu && ln -s real/a.cu link.cu && ln b.cu hard.txt");
  EXPECT_EQ(lint("--fix link.cu b.cu").status, 0);
  EXPECT_EQ(shell("stat -c %a real/a.cu; readlink link.cu; ls | wc -l").out, "750\nreal/a.cu\n4\n");
  for (const char *file : {"real/a.cu", "hard.txt"})
    EXPECT_THAT(read(file), HasSubstr("32 + 1"));
}

TEST_F(Fixes, AFileThatChangedMeanwhileIsLeftAlone) {
  write("a.cu", "old");
  Sources sources;
  Fixer fixer(sources);
  const Report report{.findings = {{.frames = {{}}, .fix = Fix{.edits = {{path("a.cu"), 0, 3, "fixed"}}}}}};
  llvm::cantFail(fixer.fix(report, [](const Finding &) { return true; }, [] { return Report(); }));
  write("a.cu", "the user's edit");
  const std::vector<Problem> problems = fixer.save();
  ASSERT_EQ(problems.size(), 1U);
  EXPECT_THAT(problems[0].reason, HasSubstr("changed since it was read"));
  EXPECT_EQ(read("a.cu"), "the user's edit");
}

} // namespace
} // namespace cudalint::test
