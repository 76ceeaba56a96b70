// The verdict that a fault gets when sizes or data come at run time, and the values that users state.
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Copies `n` floats through `s`, which `declaration` declares. The two accesses are on lines 3 and 5.
std::string staged(const std::string &declaration) {
  return "__global__ void k(float *g, int n) {\n  " + declaration +
         ";\n  for (int i = threadIdx.x; i < n; i += blockDim.x) s[i] = g[i];\n  __syncthreads();\n"
         "  for (int i = threadIdx.x; i < n; i += blockDim.x) g[i] = s[n - 1 - i];\n}\n";
}

constexpr const char *kDynamic = "extern __shared__ float s[]", *kStatic = "__shared__ float s[256]";

class Sizes : public testing::Test, public Scratch {
protected:
  llvm::json::Array findingsIn(const std::string &source, const std::string &checks) const {
    write("a.cu", source);
    return *lint("--checks " + checks).json().getArray("findings");
  }

  /// "line check severity", with the witness if there is one.
  std::vector<std::string> faultsIn(const std::string &source) const {
    std::vector<std::string> lines;
    for (const llvm::json::Value &each :
         findingsIn(source, "shared-race,divergent-barrier,shared-out-of-bounds,uninitialized-shared")) {
      const llvm::json::Object &finding = *each.getAsObject();
      lines.push_back(llvm::formatv("{0} {1} {2}", *finding.getInteger("line"), *finding.getString("check"),
                                    *finding.getString("severity")));
      if (const llvm::json::Value *witness = finding.get("witness"))
        lines.back() += llvm::formatv(" {0}", *witness);
    }
    return lines;
  }
};

TEST_F(Sizes, AFaultAtEveryValueIsAnErrorWithOneCause) {
  const std::string source = staged(kDynamic) + "void f(float *g, int n) { k<<<1, 128, n>>>(g, n); }\n";
  EXPECT_THAT(faultsIn(source),
              ElementsAre(R"(3 shared-out-of-bounds error {"n":1024})", R"(5 shared-out-of-bounds error {"n":1024})"));
  const llvm::json::Array findings = findingsIn(source, "shared-out-of-bounds");
  EXPECT_EQ(findings[0].getAsObject()->getString("cause"), findings[1].getAsObject()->getString("cause"));
  const CommandResult text = shell("cudalint --cuda-path none");
  EXPECT_THAT(text.out, HasSubstr("with n = 1024"));
  EXPECT_THAT(text.out, HasSubstr("the same mistake shows at line 5"));
  EXPECT_THAT(text.err, HasSubstr("1 with the same cause as another"));
}

TEST_F(Sizes, TheTestsInsideTheStandardLibraryRuleNoSizeOut) {
  write(".cudalint.yaml", "flags: -std=c++20\n");
  EXPECT_THAT(faultsIn(staged(kDynamic) + "#include <vector>\nvoid f(float *g, int n) { std::vector<unsigned short> "
                                          "host(n); k<<<1, 128, n>>>(g, n); }\n"),
              testing::Contains(R"(3 shared-out-of-bounds error {"n":1024})"));
}

TEST_F(Sizes, AVectorOfConstantSizeHidesNoLaunch) {
  write(".cudalint.yaml", "flags: -std=c++20\n");
  EXPECT_THAT(faultsIn(staged(kStatic) + "#include <vector>\nvoid f(float *g) { std::vector<float> host(4096); "
                                         "k<<<1, 128>>>(g, 300); }\n"),
              testing::Contains("3 shared-out-of-bounds error"));
}

TEST_F(Sizes, ARaceOfThreadsThatOnlyTheGuessedBlockHasIsNotReported) {
  EXPECT_THAT(faultsIn(R"(__global__ void k(float *g) {
  extern __shared__ float s[];
  float *second = s + 128;
  second[threadIdx.x] = g[threadIdx.x];
  __syncthreads();
  s[threadIdx.x] = g[threadIdx.x + 128];
  g[threadIdx.x] = second[threadIdx.x ^ 1];
  __syncthreads();
  g[threadIdx.x + 128] = s[threadIdx.x ^ 1];
})"),
              IsEmpty());
}

TEST_F(Sizes, AMinimumOverALoopFromDataStillDecidesARace) {
  EXPECT_THAT(faultsIn(R"(__global__ void k(float *g, const int *count) {
  __shared__ float s[128];
  const unsigned t = threadIdx.x;
  float least = 1e30f;
  for (int j = t; j < *count; j += 128) least = g[j] < least ? g[j] : least;
  s[t] = least;
  __syncthreads();
  if (t < 64 && s[t] > s[t + 64]) s[t] = s[t + 64];
  if (t < 32) g[t] = s[t + 32];
}
void f(float *g, int *count) { k<<<1, 128>>>(g, count); })"),
              ElementsAre("9 shared-race warning"));
}

TEST_F(Sizes, ATransposeOfOneElementIsNoSingleUse) {
  EXPECT_THAT(findingsIn(R"(__global__ void k(float *g, float *h, int all, int rows, int columns) {
  __shared__ float s[32][33];
  if (blockIdx.z >= all / (rows * columns)) return;
  const bool isIn = threadIdx.x < columns && threadIdx.y < rows;
  if (isIn) s[threadIdx.y][threadIdx.x] = g[threadIdx.y * columns + threadIdx.x];
  __syncthreads();
  if (threadIdx.x < rows && threadIdx.y < columns) h[threadIdx.y * rows + threadIdx.x] = s[threadIdx.x][threadIdx.y];
}
void f(float *g, float *h, int all, int rows, int columns, int planes) {
  if (all == rows * columns * planes) k<<<1, dim3(32, 32)>>>(g, h, all, rows, columns);
})",
                         "single-use-shared"),
              IsEmpty());
}

TEST_F(Sizes, TheMissingSizeofIsOfferedAsAFix) {
  write("a.cu", staged(kDynamic) + "void f(float *g, int n) { k<<<1, 128, n + 1>>>(g, n); }\n");
  lint("--fix");
  EXPECT_THAT(read("a.cu"), HasSubstr("n + 1>>>")) << "the size has no bound, so the fix is unsafe";
  EXPECT_THAT(lint("--fix --unsafe-fixes").findings(), IsEmpty());
  EXPECT_THAT(read("a.cu"), HasSubstr("(n + 1) * sizeof(float)>>>"));

  write("a.cu", staged(kDynamic) + "void f(float *g) { k<<<1, 128, 300>>>(g, 300); }\n");
  EXPECT_THAT(lint("--fix").findings(), IsEmpty());
  EXPECT_THAT(read("a.cu"), HasSubstr("300 * sizeof(float)>>>"));
}

TEST_F(Sizes, NoSizeofIsOfferedWhereItWouldHideAWrongIndex) {
  const std::string source = staged(kDynamic) + "void f(float *g) { k<<<1, 128, 300 * 4>>>(g, 301); }\n";
  write("a.cu", source);
  EXPECT_THAT(lint("--fix --unsafe-fixes").findings(), testing::Not(IsEmpty()));
  EXPECT_EQ(read("a.cu"), source);
}

TEST_F(Sizes, AFaultAtValuesThatTheHostAdmitsIsAWarning) {
  EXPECT_THAT(faultsIn(staged(kStatic) + "void f(float *g, int n) { if (n <= 300) k<<<1, 128>>>(g, n); }\n"),
              ElementsAre(testing::StartsWith("3 shared-out-of-bounds warning {\"n\":"),
                          testing::StartsWith("5 shared-out-of-bounds warning {\"n\":")));
}

TEST_F(Sizes, AFaultAtValuesThatTheHostMayRuleOutIsNotReported) {
  for (const char *host : {"void f(float *g, int n) { k<<<1, 128>>>(g, n); }",
                           "void f(float *g, int n) { if (n <= 256) k<<<1, 128>>>(g, n); }",
                           "bool fits(int); void f(float *g, int n) { if (n <= 300 && fits(n)) k<<<1, 128>>>(g, n); }"})
    EXPECT_THAT(faultsIn(staged(kStatic) + host), IsEmpty()) << host;
  EXPECT_THAT(faultsIn(staged(kDynamic) + "void f(float *g, int n, int bytes) { k<<<1, 128, bytes>>>(g, n); }"),
              IsEmpty());
}

TEST_F(Sizes, AFaultThatLargeSizesCureIsNotReported) {
  EXPECT_THAT(faultsIn("__global__ void k(float *g, int rounds) {\n  __shared__ float s[64];\n"
                       "  for (int i = 0; i < rounds; ++i) s[threadIdx.x] = g[threadIdx.x];\n"
                       "  g[threadIdx.x] = s[threadIdx.x];\n}\n"
                       "void f(float *g, int n) { k<<<1, 64>>>(g, n / 4096); }"),
              IsEmpty());
}

TEST_F(Sizes, WasteAtAGuessThatTheHostRulesOutIsNotReported) {
  const auto findingsUnder = [&](const std::string &test) {
    return findingsIn("__global__ void k(float *g, int n) {\n"
                      "  for (int i = 0; i < n; ++i) g[(blockIdx.x * 256 + threadIdx.x) * n + i] = 0;\n}\n"
                      "void run(float *g, int n) { if (" +
                          test + ") k<<<4096, 256>>>(g, n); }\n",
                      "uncoalesced-access");
  };
  EXPECT_THAT(findingsUnder("n <= 1"), IsEmpty());
  EXPECT_EQ(findingsUnder("n <= 64").size(), 1U);
  EXPECT_EQ(findingsUnder("n > 0").size(), 1U);
}

TEST_F(Sizes, ABlockThatTheCallerPassesIsGuessed) {
  EXPECT_THAT(faultsIn("__global__ void k(float *g) {\n  __shared__ float s[128];\n  s[threadIdx.x] = g[threadIdx.x];\n"
                       "  __syncthreads();\n  s[threadIdx.x] += 1;\n  __syncthreads();\n  g[threadIdx.x] = s[0];\n}\n"
                       "void f(float *g, dim3 block) { k<<<1, block>>>(g); }"),
              IsEmpty());
}

TEST_F(Sizes, ARaceNeedsNoLaunch) {
  const auto kernel = [](const std::string &index) {
    return "__global__ void k(float *g) {\n  __shared__ float s[256];\n  s[threadIdx.x] = g[threadIdx.x];\n"
           "  g[threadIdx.x] = s[" +
           index + "];\n}\n";
  };
  EXPECT_THAT(faultsIn(kernel("threadIdx.x ^ 1")), ElementsAre("4 shared-race error"));
  EXPECT_THAT(faultsIn(kernel("threadIdx.x ^ 32")), ElementsAre("4 shared-race warning"));
  EXPECT_THAT(faultsIn(kernel("threadIdx.x")), IsEmpty());
}

TEST_F(Sizes, ARaceThatNeedsDataIsAWarning) {
  const auto kernel = [](const std::string &write, const std::string &read) {
    return "__global__ void k(int *g, const int *flags) {\n  __shared__ int s[64];\n  const int t = threadIdx.x;\n  " +
           write + "\n  " + read + "\n}\nvoid f(int *g, int *flags) { k<<<1, 64>>>(g, flags); }";
  };
  EXPECT_THAT(faultsIn(kernel("if (flags[0]) s[t] = g[t];", "if (flags[0]) g[t] = s[63 - t];")),
              ElementsAre("5 shared-race warning"));
  EXPECT_THAT(faultsIn(kernel("s[t] = g[t];", "g[t] = s[flags[t]];")), ElementsAre("5 shared-race warning"));
  // The two tests may exclude each other, and one thread alone may hold the best value.
  EXPECT_THAT(faultsIn(kernel("if (flags[0]) s[t] = g[t];", "if (flags[1]) g[t] = s[63 - t];")), IsEmpty());
  EXPECT_THAT(faultsIn(kernel("if (g[t] == flags[0]) s[0] = t;", "__syncthreads(); g[t] = s[0];")), IsEmpty());
}

TEST_F(Sizes, StatedValuesComeFromACommentOrTheConfiguration) {
  const std::string source = staged(kStatic) + "void f(float *g, int n) { k<<<1, 128>>>(g, n); }\n";
  EXPECT_THAT(faultsIn("// cudalint: values(n = 64, 256)\n" + source), IsEmpty());
  EXPECT_THAT(lint().kernels(), ElementsAre("k analysed"));
  EXPECT_THAT(
      faultsIn("// cudalint: values(n = 64, 257)\n" + source),
      ElementsAre(R"(4 shared-out-of-bounds warning {"n":257})", R"(6 shared-out-of-bounds warning {"n":257})"));
  write(".cudalint.yaml", "kernels: {k: {arguments: {n: [64, 300]}}}\n");
  EXPECT_THAT(faultsIn(source), testing::Contains(R"(3 shared-out-of-bounds warning {"n":300})"));
  EXPECT_THAT(faultsIn("// cudalint: values(n = 64)\n" + source), IsEmpty());
}

TEST_F(Sizes, StatedValuesReachFieldsAndTheLaunchsFormulas) {
  EXPECT_THAT(faultsIn("struct P { int rows; };\n// cudalint: values(p.rows = 65)\n"
                       "__global__ void k(float *g, P p) {\n  __shared__ float s[64];\n  s[threadIdx.x] = g[p.rows];\n"
                       "  __syncthreads();\n  g[threadIdx.x] = s[0];\n}\n"
                       "void f(float *g, P p) { k<<<1, p.rows>>>(g, p); }"),
              ElementsAre(R"(5 shared-out-of-bounds warning {"p.rows":65})"));
}

TEST_F(Sizes, BadStatedValuesGetAClearError) {
  for (const auto &[values, message] :
       {std::pair("n = many", "with whole numbers"), std::pair("64", "write the values as values(NAME"),
        std::pair("size = 64", "'k' takes no integer of that name"),
        std::pair("a = 1, 2, 3, 4, 5, b = 1, 2, 3, 4, 5, n = 1, 2, 3", "at most 64 combinations")}) {
    write("a.cu", std::string("// cudalint: values(") + values + ")\n" + staged(kStatic));
    const CommandResult result = lint();
    EXPECT_EQ(result.status, 2) << values;
    EXPECT_THAT(result.err, HasSubstr(message));
  }
  write("a.cu", staged(kStatic));
  write(".cudalint.yaml", "kernels: {k: {arguments: {n: [1.5]}}}\n");
  EXPECT_THAT(lint().err, HasSubstr("a whole number, or a list of them"));
}

} // namespace
} // namespace cudalint::test
