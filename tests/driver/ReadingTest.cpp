// Files are read as nvcc reads them: its macros and architectures, the host side, and flags that nobody stated.
#include "frontend/TranslationUnit.h"
#include "tests/support/Kernels.h"
#include "tests/support/Lowered.h"
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>

namespace cudalint::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

class Reading : public testing::Test, public Scratch {
protected:
  void compileWith(const std::string &flags, const std::string &members = "") const {
    write("compile_commands.json",
          R"([{"directory": ".", "file": "a.cu", "command": "nvcc )" + flags + R"( -c a.cu")" + members + "}]");
  }
  bool holds(const std::string &flags, const std::string &condition) const {
    write("a.cu", "#if " + condition + "\n" + columnRead() + "#endif\n");
    compileWith(flags);
    return lint("--block 32,32").findings().size() == 1;
  }
};

TEST_F(Reading, DefinesTheMacrosOfNvcc) {
  EXPECT_TRUE(holds("", "defined(__NVCC__) && __GNUC__ >= 6 && __CUDA_ARCH_LIST__ == 900 && !defined(__CUDACC_RDC__)"));
  EXPECT_FALSE(holds("", "defined(__CUDA_ARCH_SPECIFIC__) || defined(__CUDA_ARCH_FAMILY_SPECIFIC__)"));
  EXPECT_TRUE(holds("-arch=sm_90 -gencode arch=compute_90a,code=sm_90a -rdc=true",
                    "defined(__CUDA_ARCH_FEAT_SM90_ALL) && __CUDA_ARCH_SPECIFIC__ == 900 && defined(__CUDACC_RDC__)"));
  EXPECT_TRUE(holds("-arch=sm_100f", "__CUDA_ARCH__ == 1000 && __CUDA_ARCH_FAMILY_SPECIFIC__ == 1000 && "
                                     "!defined(__CUDA_ARCH_SPECIFIC__) && !defined(__CUDA_ARCH_FEAT_SM100_ALL)"));
}

TEST_F(Reading, ShowsTheLibrariesClang) {
  write("../library/pitch.h", "#if defined(__NVCC__)\n#error\n#endif\n#define PITCH 32\n");
  write("a.cu", "#include <pitch.h>\n#ifdef __NVCC__\n" + columnRead("k", "PITCH") + launchOf() + "#endif\n");
  compileWith("-isystem ../library");
  EXPECT_THAT(lint().findings(), SizeIs(1));
  EXPECT_THAT(shell("CUDALINT_CACHE_DIR= cudalint --cuda-path none --format json").findings(), SizeIs(1));
}

TEST_F(Reading, MakesNoErrorOfAWarningThatAPragmaRaises) {
  write("a.cu", "#pragma GCC diagnostic error \"-Wunused-parameter\"\n#pragma GCC diagnostic error \"-Wshadow\"\n"
                "__global__ void k(int *p, int n) { int i = threadIdx.x; { int i = 1; p += i; } p[i] = 0; }\n");
  EXPECT_THAT(lint().kernels(), ElementsAre(HasSubstr("analysed")));
}

// An error in a precompiled prelude would go unseen.
TEST_F(Reading, HasNoErrorInItsOwnHeaders) {
  Environment environment = testEnvironment();
  environment.cache.clear();
  write("a.cu", "#include <ATen/cuda/DeviceUtils.cuh>\n#include <curand_kernel.h>\n");
  const auto unit = llvm::cantFail(TranslationUnit::parse({.file = path("a.cu"), .hasAllFlags = true}, environment));
  for (const ParseError &error : unit->record().errors)
    ADD_FAILURE() << error.message;
}

TEST_F(Reading, PutsNoClusterIntoAnotherGroup) {
  if (llvm::cantFail(findEnvironment("")).toolkit.empty())
    GTEST_SKIP() << "no CUDA toolkit";
  write("a.cu", "#include <cooperative_groups.h>\nusing namespace cooperative_groups;\n__global__ void k(int *p) {\n"
                "  __shared__ int s[16]; s[threadIdx.x] = *p;\n"
                "  thread_group tile = tiled_partition(this_thread_block(), 16); sync(tile);\n"
                "  s[threadIdx.x] += s[threadIdx.x ^ 1]; sync(tile); p[threadIdx.x] = s[0];\n}\n"
                "void run(int *p) { k<<<1, 16>>>(p); }\n");
  EXPECT_THAT(shell("cudalint --format json").findings(), ElementsAre("a.cu:6 shared-race"));
}

TEST_F(Reading, TakesLaunchesFromTheHostSide) {
  const std::string kernel = "template <int N> static __global__ void k(int *p) {\n  __shared__ int s[N];\n"
                             "  s[threadIdx.x] = *p; __syncthreads(); p[threadIdx.x] = s[threadIdx.x ^ 1];\n}\n";
  const auto findingsWith = [&](const std::string &onDevice, const std::string &onHost) {
    write("a.cu", kernel + "__host__ __device__ int threads() {\n#ifdef __CUDA_ARCH__\n  return " + onDevice +
                      ";\n#else\n  return " + onHost +
                      ";\n#endif\n}\nvoid run(int *p) { k<64><<<1, threads()>>>(p); }\n");
    return lint("--checks shared-out-of-bounds").findings();
  };
  EXPECT_THAT(findingsWith("128", "64"), IsEmpty());
  EXPECT_THAT(findingsWith("64", "128"), ElementsAre("a.cu:3 shared-out-of-bounds"));
}

TEST_F(Reading, NoticesAChangeInAHeaderOfTheHostSide) {
  write("../include/threads.h", "#define THREADS dim3(32, 32)\n");
  write("a.cu", columnRead() + "#ifndef __CUDA_ARCH__\n#include <threads.h>\n" + launchOf("k", "THREADS") + "#endif\n");
  EXPECT_THAT(lint("-I ../include --checks bank-conflict").findings(), SizeIs(1));
  write("../include/threads.h", "#define THREADS 1\n");
  EXPECT_THAT(lint("-I ../include --checks bank-conflict").findings(), IsEmpty());
}

TEST_F(Reading, FixesAFileThatWasRespelled) {
  write("some/folder/inc/pitch.h", "constexpr int kPitch = 32;\n");
  const auto textWith = [](const std::string &pitch) {
    return "#include \"inc\\\\pitch.h\"\n__global__ void k(float *);\nvoid run(float *p) { k << <1, dim3(32, 32) >> > "
           "(p); }\n" +
           columnRead("k", pitch);
  };
  write("a.cu", textWith("kPitch"));
  EXPECT_THAT(lint().kernels(), ElementsAre("k analysed"));
  lint("--fix");
  EXPECT_EQ(read("a.cu"), textWith("kPitch + 1"));
}

TEST_F(Reading, AssumesTheNextStandardUnlessOneIsStated) {
  write("a.cu", "consteval int pitch() { return 32; }\n" + columnRead("k", "pitch()") + launchOf());
  const CommandResult result = lint();
  EXPECT_THAT(result.findings(), ElementsAre("a.cu:5 bank-conflict"));
  EXPECT_THAT(result.out, AllOf(HasSubstr("-std=c++20 was assumed"), HasSubstr(R"("fix": {)")));
  EXPECT_EQ(*result.json().get("assumed_flags"),
            llvm::cantFail(llvm::json::parse(R"([{"file": "a.cu", "flags": ["-std=c++20"]}])")));
  EXPECT_THAT(result.err, HasSubstr("-std=c++20 was assumed, to cure errors in a.cu"));
  compileWith("-std=c++17");
  EXPECT_THAT(lint().kernels(), ElementsAre("k skipped"));
}

TEST_F(Reading, AssumesTheSwitchThatDeclaresTheMost) {
  write("library.h", "#if defined(OLD_GPU) || defined(NEW_GPU)\n#include \"rows.h\"\n#endif\n");
  write("rows.h", "enum { kRows = 16 };\n#ifdef NEW_GPU\nconstexpr int kFactor = 2;\n#endif\n");
  write("a.cu", "#include \"library.h\"\n" + columnRead("k", "kRows * kFactor") + launchOf());
  const CommandResult result = lint();
  EXPECT_THAT(result.findings(), ElementsAre("a.cu:5 bank-conflict"));
  EXPECT_THAT(result.err, AllOf(HasSubstr("-DNEW_GPU was assumed"), Not(HasSubstr("OLD_GPU"))));
  EXPECT_THAT(result.out, HasSubstr(R"("safety": "unsafe")"));
  compileWith("-UNEW_GPU");
  EXPECT_THAT(lint().kernels(), ElementsAre("k skipped"));
}

TEST_F(Reading, AssumesNoValueAndNoOtherPlatform) {
  for (const char *start :
       {"#ifdef WIDTH\n#define PITCH WIDTH\n#endif\n", "#ifdef USE_ROCM\n#define PITCH 32\n#endif\n",
        "#if 0\n#ifdef ON\n#define PITCH 32\n#endif\n#endif\n",
        "#ifdef ON\n#define PITCH 32\n#else\n__global__ void lost() {}\n#endif\n"}) {
    write("a.cu", start + columnRead("k", "PITCH") + launchOf());
    const CommandResult result = lint();
    EXPECT_THAT(result.kernels(), testing::Contains("k skipped")) << start;
    EXPECT_THAT(result.err, Not(HasSubstr("was assumed"))) << start;
  }
}

TEST_F(Reading, BlamesTheHeaderThatAnErrorNeeds) {
  const auto reasonFor = [&](const std::string &body) {
    write("a.cu", "#include <alpha.h>\n#include <zeta/math.h>\n__global__ void k(int *p) { " + body +
                      " }\n#include <later.h>\n");
    return lint().json().getArray("kernels")->front().getAsObject()->getString("reason")->str();
  };
  EXPECT_THAT(reasonFor("*p = zeta::one();"), HasSubstr("; 'zeta/math.h' was not found"));
  EXPECT_THAT(reasonFor("*p = one();"), HasSubstr("; 'alpha.h', 'zeta/math.h' were not found"));
  EXPECT_THAT(reasonFor("*p = ONE;"), HasSubstr("or pass -DONE=VALUE"));
  EXPECT_THAT(reasonFor("*p = threadIdx.w;"), Not(HasSubstr("not found")));
  EXPECT_THAT(reasonFor("*p = __future();"), Not(HasSubstr("not found")));
  EXPECT_THAT(reasonFor("**p = 1;"), Not(HasSubstr("not found")));
}

TEST_F(Reading, NamesTheErrorOfAnInstantiation) {
  write("k.cuh", "template <class T> __global__ void k(T *p) { p[threadIdx.x] = p[threadIdx.x] % 2; }\n");
  write("a.cu", "#include \"k.cuh\"\nvoid run(float *p) { k<<<1, 32>>>(p); }\n");
  EXPECT_THAT(lint().err, HasSubstr("skipped: 'k': invalid operands"));
  write("b.cu", "#include \"k.cuh\"\nvoid run(int *p) { k<<<1, 32>>>(p); }\n");
  EXPECT_THAT(lint("--show-unchecked").err, HasSubstr("partial: 'k': invalid operands"));
}

TEST_F(Reading, PassesOverUnknownMembersOfTheDatabase) {
  write("a.cu", columnRead("k", "PITCH") + launchOf());
  compileWith("-DPITCH=32", R"(, "target": "app", "tags": [{"n": 1}])");
  EXPECT_THAT(lint().findings(), SizeIs(1));
  write("compile_commands.json", R"([{"directory": ".", "file": "a.cu", "arguments": ["nvcc", "-DPITCH=32"]}])");
  EXPECT_THAT(lint().findings(), SizeIs(1));
  write("compile_commands.json", R"([{"directory": ".", "file": "a.cu"}])");
  EXPECT_THAT(lint().err, HasSubstr("is not a compile database: missing value at commands[0].command"));
}

TEST_F(Reading, NamesTheEncodingOfAConfiguration) {
  write("a.cu", columnRead());
  write(".cudalint.yaml", "block: 32\n# gr\xF6\xDF"
                          "e\n");
  const CommandResult result = lint();
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr(".cudalint.yaml:2: this line is not UTF-8"));
}

} // namespace
} // namespace cudalint::test
