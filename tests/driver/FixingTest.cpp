// The rounds of --fix, the guard after each, and the saving of the files.
#include "driver/engine/Fixing.h"
#include "tests/support/Kernels.h"
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>

namespace cudalint::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Fixing : public testing::Test, public Scratch {
protected:
  Finding fixOf(const std::string &kernel, std::vector<Edit> edits) const {
    return {.frames = {{}}, .seenIn = {.kernel = kernel}, .fix = Fix{.edits = std::move(edits)}};
  }
  static bool any(const Finding &) { return true; }

  Sources sources;
  Fixer fixer{sources};
};

TEST_F(Fixing, GoesOnUntilNothingChanges) {
  std::string source = "__global__ void k(int *g) {\n";
  for (int buffer = 0; buffer < 20; ++buffer)
    source += llvm::formatv(
        "__shared__ int s{0}[64]; s{0}[threadIdx.x] = {0};\ng[{0} * 64 + threadIdx.x] = s{0}[threadIdx.x];\n", buffer);
  write("a.cu", source + "}\nvoid run(int *g) { k<<<1, 64>>>(g); }\n");
  EXPECT_THAT(lint("--fix").err, HasSubstr("fixed 20 findings"));
  EXPECT_THAT(read("a.cu"), Not(HasSubstr("__shared__")));
}

TEST_F(Fixing, UndoesOnlyTheFixThatHarmsAUnit) {
  write("a.cu", "one two");
  const auto lintText = [&] {
    const std::string text = sources.file(path("a.cu")).text;
    Report report;
    report.health["a.cu"] = {.parseErrors = text.ends_with("bad") ? 1U : 0U, .files = {path("a.cu")}};
    if (text.ends_with("two"))
      report.findings.push_back(fixOf("second", {{path("a.cu"), 4, 3, "bad"}}));
    if (text.starts_with("one"))
      report.findings.push_back(fixOf("first", {{path("a.cu"), 0, 3, "ONE"}}));
    return report;
  };
  const Report report = llvm::cantFail(fixer.fix(lintText(), any, lintText));
  EXPECT_EQ(sources.file(path("a.cu")).text, "ONE two");
  EXPECT_EQ(fixer.applied().size(), 1U);
  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_THAT(report.findings[0].whyNoFix, HasSubstr("it was undone, as it caused a parse error"));
}

TEST_F(Fixing, GivesTwoOverloadsTheirOwnHelpers) {
  const std::string body =
      " *g) { __shared__ int s[1024];\ns[threadIdx.x * 32] = g[threadIdx.x]; __syncthreads(); *g = s[32]; }\n";
  write("a.cu", "__global__ void k(int" + body + "__global__ void k(float" + body +
                    "void run(int *g) { k<<<1, 32>>>(g); k<<<1, 32>>>((float *)g); }\n");
  const CommandResult result = lint("--fix --checks bank-conflict");
  EXPECT_THAT(result.findings(), IsEmpty());
  EXPECT_THAT(result.kernels(), ElementsAre("k analysed", "k analysed"));
}

TEST_F(Fixing, AHeaderMustSuitEveryFileThatIncludesIt) {
  const std::string header = "__global__ void NAME(int *g) { __shared__ int s[N * 32];\n"
                             "s[threadIdx.x * N] = g[threadIdx.x]; __syncthreads(); *g = s[N]; }\n";
  const auto includer = [](const std::string &size, const std::string &name) {
    return "#define N " + size + "\n#define NAME " + name + "\n#include \"k.cuh\"\nvoid run_" + name +
           "(int *g) { NAME<<<1, 32>>>(g); }\n";
  };
  write("k.cuh", header);
  write("a.cu", includer("32", "wide"));
  write("b.cu", includer("17", "narrow"));
  EXPECT_THAT(lint("--fix").out, HasSubstr("it also suits the way that other files use this code"));
  EXPECT_EQ(read("k.cuh"), header);
  write("b.cu", includer("32", "wide"));
  lint("--fix");
  EXPECT_NE(read("k.cuh"), header);
}

TEST_F(Fixing, AHelperMustSuitTheFilesThatWereNotLinted) {
  const std::string header = "__device__ inline int flip(int x) { __shared__ int s[32][32];\n"
                             "s[threadIdx.x][0] = x; __syncthreads(); return s[1][0]; }\n";
  const std::string kernel = "#include \"flip.h\"\n__global__ void k(int *g) { *g = flip(*g); }\n"
                             "void run(int *g) { k<<<1, 32>>>(g); }\n";
  write("LICENSE", "");
  write("src/flip.h", header);
  write("src/a.cu", kernel);
  write("tests/b.cu", kernel);
  lint("--fix --checks bank-conflict src");
  EXPECT_EQ(read("src/flip.h"), header);
  shell("rm -r tests");
  lint("--fix --checks bank-conflict src");
  EXPECT_THAT(read("src/flip.h"), HasSubstr("32 + 1"));
}

TEST_F(Fixing, AHelperMustSuitACallerInAnotherFile) {
  const std::string signature = "__device__ void stage(int *s, const int *g)";
  const auto kernel = [](const std::string &name, const std::string &first) {
    return "__global__ void " + name + "(int *g, int n) { __shared__ int s[64]; " + first +
           "stage(s, g); g[64 + threadIdx.x] = s[threadIdx.x] + s[1]; }\nvoid run_" + name + "(int *g) { " + name +
           "<<<1, 64>>>(g, *g); }\n";
  };
  const std::string source =
      signature + " {\nif (threadIdx.x == 0) for (int i = 0; i < 64; i++) s[i] = g[i];\n__syncthreads(); }\n" +
      kernel("whole", "");
  write("a.cu", source);
  write("b.cu", signature + ";\n" + kernel("ragged", "if (threadIdx.x >= n) return;"));
  lint("--fix");
  EXPECT_EQ(read("a.cu"), source);
  shell("rm b.cu");
  lint("--fix");
  EXPECT_NE(read("a.cu"), source);
}

TEST_F(Fixing, PadsNothingBesideTheSharedMemoryOfAnotherFile) {
  const std::string source = R"(__device__ int spare(int t);
__global__ void k(int *g) {
  __shared__ int s[32][32];
  s[threadIdx.y][threadIdx.x] = g[threadIdx.x];
  __syncthreads();
  g[64 + threadIdx.y * 32 + threadIdx.x] = s[threadIdx.x][threadIdx.y] + spare(threadIdx.y * 32 + threadIdx.x);
}
void run(int *g) { k<<<1, dim3(32, 32)>>>(g); }
)";
  write("a.cu", source);
  write("b.cu", "__device__ int spare(int t) { __shared__ int rest[11 * 1024];\n"
                "rest[t] = t; __syncthreads(); return rest[t ^ 1] + rest[0]; }\n");
  EXPECT_THAT(lint("--fix").out, HasSubstr("stays within its limit of shared memory"));
  EXPECT_EQ(read("a.cu"), source);
}

TEST_F(Fixing, FollowsNoLinkOutOfThePaths) {
  const std::string source = columnRead() + launchOf();
  write("outside/a.cu", source);
  shell("mkdir src && ln -s ../outside/a.cu src/a.cu && ln -s ../outside src/all");
  EXPECT_THAT(lint("--fix src").out, HasSubstr("not among the paths given"));
  EXPECT_EQ(read("outside/a.cu"), source);
}

TEST_F(Fixing, ReportsAndCountsWhatIsOnTheDisk) {
  write("a.cu", columnRead() + launchOf());
  write("b.cu", columnRead() + launchOf());
  shell("chmod 444 a.cu");
  const CommandResult result = lint("--fix");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.findings(), ElementsAre("a.cu:4 bank-conflict"));
  EXPECT_THAT(result.err, HasSubstr("fixed 1 finding\n"));
}

TEST_F(Fixing, SavesNoFileOfAFixIfOneHasChangedMeanwhile) {
  const std::vector<std::string> names{"a.cu", "b.h", "c.h"};
  std::vector<Edit> edits;
  edits.reserve(names.size());
  for (const std::string &name : names) {
    write(name, "old");
    edits.push_back({path(name), 0, 3, "fixed"});
  }
  llvm::cantFail(fixer.fix({.findings = {fixOf("k", edits)}}, any, [] { return Report(); }));
  write("b.h", "the user's edit");
  const std::vector<Problem> problems = fixer.save();
  ASSERT_EQ(problems.size(), 1U);
  EXPECT_EQ(problems[0].file, path("b.h"));
  EXPECT_THAT(problems[0].reason, HasSubstr("changed since it was read"));
  EXPECT_EQ(shell("cat *; ls -A | wc -l").out, "oldthe user's editold3\n");
  EXPECT_EQ(fixer.applied().size(), 0U);
}

} // namespace
} // namespace cudalint::test
