// Source trees as they come: databases, missing and included files, odd encodings, and kernels that cannot be seen.
#include "tests/support/Kernels.h"
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>

namespace cudalint::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Trees : public testing::Test, public Scratch {};

TEST_F(Trees, TakeFlagsAndCudaFilesFromTheDatabase) {
  write("src/a.cpp", columnRead("k", "PITCH") + launchOf());
  write("build/flags.rsp", "-DPITCH=32,OTHER");
  write("build/compile_commands.json",
        R"([{"directory": ")" + path("build") +
            R"(", "file": "../src/a.cpp", "command": "ccache nvcc -forward-unknown-to-host-compiler )"
            R"(--options-file flags.rsp -gencode arch=compute_80,code=sm_80 -x cu -c ../src/a.cpp"}])");
  EXPECT_THAT(lint().findings(), ElementsAre("src/a.cpp:4 bank-conflict"));
  EXPECT_THAT(lint("-DPITCH=33").findings(), IsEmpty());
}

TEST_F(Trees, NameADamagedDatabase) {
  write("a.cu", columnRead());
  write("compile_commands.json", R"([{"file": )");
  const CommandResult result = lint();
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("compile_commands.json' is not valid JSON"));
}

TEST_F(Trees, FindTheNearestHeaderAndSkipMissingOnes) {
  write("one/include/size.h", "#define PITCH 32\n");
  write("two/include/size.h", "#define PITCH 33\n");
  for (const std::string part : {"one", "two"})
    write(part + "/src/a.cu", "#include <absent/library.h>\n#include <size.h>\n" + columnRead("k", "PITCH") +
                                  launchOf() + "Absent broken(Missing);\n");
  const CommandResult result = lint();
  EXPECT_THAT(result.findings(), ElementsAre("one/src/a.cu:6 bank-conflict"));
  EXPECT_EQ(llvm::StringRef(result.err).count("absent/library.h"), 1U);
}

TEST_F(Trees, TreatAHeaderThatTheSearchFoundAsTheProjectsOwn) {
  write("include/limit.h", "inline void need(bool holds) { if (!holds) throw 1; }\n"
                           "int same(int);\n__device__ int same(int x) { return x; }\n");
  write("src/a.cu", "#include <limit.h>\n__global__ void k(float *out) { out[same(threadIdx.x)] = 0; }\n"
                    "void run(float *out, int n) { need(n < 64); k<<<1, n>>>(out); }\n");
  EXPECT_THAT(lint("--dump=launches").err, testing::AllOf(HasSubstr("if less(n, 64)"), HasSubstr("1 analysed")));
}

TEST_F(Trees, LeaveOutIgnoredAndGeneratedFiles) {
  write(".gitignore", "vendor/\r\n*.gen.cu\r\n!kept.gen.cu\r\n/top.cu\r\n");
  for (const char *file :
       {"vendor/a.cu", "x.gen.cu", "kept.gen.cu", "top.cu", "src/top.cu", "build/a.cu", "out/a.cu", ".hidden/a.cu"})
    write(file, columnRead());
  write("out/CMakeCache.txt", "");
  EXPECT_THAT(lint().findings(), ElementsAre("kept.gen.cu:4 bank-conflict", "src/top.cu:4 bank-conflict"));
  EXPECT_THAT(lint("vendor/a.cu").findings(), ElementsAre("vendor/a.cu:4 bank-conflict"));
}

TEST_F(Trees, AnalyseAHeaderOrFragmentOnceThroughItsIncluders) {
  for (const std::string name : {"tile.cuh", "tile.cu"}) {
    shell("rm -f *");
    write(name, columnRead("k", "PITCH"));
    for (const char *file : {"a.cu", "b.cu"})
      write(file, "#define PITCH 32\n#include \"" + name + "\"\n" + launchOf() + columnRead("other", "33"));
    EXPECT_THAT(lint().findings(), ElementsAre(name + ":4 bank-conflict"));
    const CommandResult alone = lint(name);
    EXPECT_THAT(alone.findings(), ElementsAre(name + ":4 bank-conflict"));
    EXPECT_THAT(alone.kernels(), ElementsAre("k analysed"));
  }
}

TEST_F(Trees, TakeTheShapeFromAnotherFileACommentOrAnOption) {
  const std::string strided = "__global__ void k(float *out) {\n  __shared__ float s[8192];\n  s[threadIdx.x * 32] = "
                              "1; __syncthreads(); out[0] = s[0];\n}\n";
  const auto ways = [&](const std::string &arguments) {
    return lint(arguments).json().getArray("findings")->front().getAsObject()->getInteger("ways");
  };
  write("k.cu", strided);
  EXPECT_THAT(lint().out, HasSubstr("the block shape is not known"));
  EXPECT_EQ(ways("--block 4"), 4);
  write("k.cu", "// cudalint: block(8)\n" + strided);
  EXPECT_EQ(ways(""), 8);
  write("k.cu", strided);
  write("main.cu", "__global__ void k(float *);\n" + launchOf("k", "16"));
  EXPECT_EQ(ways(""), 16);
}

TEST_F(Trees, ReportOnlyWhatHoldsForEveryPlausibleShape) {
  write("a.cu",
        "__global__ void k(float *out) {\n  __shared__ float s[64][65];\n"
        "  s[threadIdx.y][threadIdx.x] = 1; __syncthreads();\n  out[0] = s[threadIdx.y][threadIdx.x ^ 1];\n}\n");
  EXPECT_THAT(lint("--block 16,16").findings(), Not(IsEmpty()));
  EXPECT_THAT(lint().findings(), IsEmpty());
}

TEST_F(Trees, GuessAtTemplatesThatNothingInstantiates) {
  write("a.cuh", "template <class T, int N = 32> " + columnRead("fixed", "N") + "template <int PAD> " +
                     columnRead("padded", "32 + PAD"));
  const CommandResult result = lint();
  EXPECT_THAT(result.findings(), ElementsAre("a.cuh:4 bank-conflict"));
  EXPECT_THAT(result.out, HasSubstr("fixed<float, 32> was assumed"));
}

TEST_F(Trees, ListEveryKernelThatWasWritten) {
  write("a.cu",
        "#ifdef GPU\n" + columnRead("hidden") +
            "#endif\n__global__ void broken(Missing *m) { m->x = 1; }\n"
            "typedef Absent Real;\n__global__ void spoiled(float *p) { __shared__ Real s[32]; p[0] = 1; }\n"
            "__device__ int helper() { return undeclared; }\n__global__ void caller(int *p) { *p = helper(); }\n" +
            columnRead("sound", "33"));
  const CommandResult result = lint();
  EXPECT_THAT(result.kernels(),
              ElementsAre("hidden skipped", "broken skipped", "spoiled skipped", "caller skipped", "sound partial"));
  EXPECT_THAT(result.err, HasSubstr("pass -DGPU"));
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(lint("--strict").status, 1);
}

TEST_F(Trees, AcceptFilesAsPeopleSaveThem) {
  std::string saved = "\xEF\xBB\xBF";
  for (const char byte : "// caf\xE9 \xD6\xD0\xCE\xC4\n" + columnRead() + launchOf())
    saved += byte == '\n' ? "\r\n" : byte == ' ' ? "\t" : std::string(1, byte);
  write("my kernels/ядро.cu", saved);
  shell("ln -s . loop && ln -s .. 'my kernels/up' && ln -s nowhere.cu dangling.cu");
  EXPECT_THAT(lint().findings(), ElementsAre("my kernels/ядро.cu:5 bank-conflict"));
}

TEST_F(Trees, RefuseUnreadableFilesAndReportTheRest) {
  write("a.cu", columnRead());
  write("wide.cu", std::string("\xFF\xFE_\0_\0", 6));
  shell("truncate -s 17M huge.cu");
  const CommandResult result = lint();
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.findings(), ElementsAre("a.cu:4 bank-conflict"));
  EXPECT_THAT(result.err,
              testing::AllOf(HasSubstr("UTF-16"), HasSubstr("huge.cu: it is larger than the limit of 16 MB")));
}

TEST_F(Trees, LetAFileDeclareWhatThePreludeDoes) {
  write("own.cu", "typedef unsigned short half;\nint texture;\n__global__ void k(half *p) { *p = *p << 1; }\n");
  write("switch.cu", "#define __CUDA_NO_HALF_OPERATORS__\n#include <cuda_fp16.h>\n#define N 4\n__global__ void "
                     "j(__half *p) { p[N] = p[0]; }\n");
  EXPECT_THAT(lint().kernels(), ElementsAre("k analysed", "j analysed"));
}

TEST_F(Trees, EndEndlessLoopsAndHugeArraysAtTheBudget) {
  write("a.cu",
        "__global__ void endless(int *p) { __shared__ int s[64]; for (unsigned i = 1;; i = i * 5 + 1) { s[(threadIdx.x "
        "* i) % 64] = 1; *p = s[0]; } }\n"
        "__global__ void huge(int *p) { int a[1 << 26]; for (int i = 0; i < 1 << 26; i++) a[i] = i; p[a[*p]] = 0; }\n"
        "__device__ int down(int n) { return n ? down(n - 1) + 1 : 0; } __global__ void recursive(int *p) { *p = "
        "down(*p); }\n");
  const CommandResult result = lint("--time-limit 60");
  EXPECT_NE(result.status, 2) << result.err;
  EXPECT_THAT(result.kernels(), ElementsAre(testing::StartsWith("endless"), "huge analysed", "recursive partial"));
}

} // namespace
} // namespace cudalint::test
