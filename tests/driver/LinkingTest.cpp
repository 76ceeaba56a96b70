// Device functions that another file defines.
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>

namespace cudalint::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// It races at line 4 unless `wait` is a barrier.
constexpr const char *kCaller = "__device__ void wait();\n__global__ void k(int *p) {\n  __shared__ int s[64]; "
                                "s[threadIdx.x] = p[threadIdx.x]; wait();\n"
                                "  p[threadIdx.x] = s[63 - threadIdx.x];\n}\nvoid run(int *p) { k<<<1, 64>>>(p); }\n";
constexpr const char *kBarrier = "__device__ void wait() { __syncthreads(); }\n";
constexpr const char *kNoBarrier = "__device__ void wait() {}\n";

class Linking : public testing::Test, public Scratch {
protected:
  CommandResult races(const std::string &arguments = "") const { return lint("--checks shared-race " + arguments); }
};

TEST_F(Linking, FollowsEachChangeOfTheDefinition) {
  write("k.cu", kCaller);
  EXPECT_THAT(races().kernels(), ElementsAre("k partial"));
  write("lib/wait.cu", kBarrier);
  EXPECT_THAT(races().kernels(), ElementsAre("k analysed"));
  EXPECT_THAT(races().findings(), IsEmpty());
  commitAll();
  write("lib/wait.cu", kNoBarrier);
  for (const char *arguments : {"", "k.cu", "--since HEAD"})
    EXPECT_THAT(races(arguments).findings(), ElementsAre("k.cu:4 shared-race")) << arguments;
}

TEST_F(Linking, LeavesAGapForTwoDefinitionsOrABrokenOne) {
  write("k.cu", kCaller);
  write("one.cu", kNoBarrier);
  write("two.cu", kBarrier);
  EXPECT_THAT(races().kernels(), ElementsAre("k partial"));
  write("two.cu", "static __device__ void wait() {}\n__device__ void wait(int) {}\n");
  EXPECT_THAT(races().findings(), ElementsAre("k.cu:4 shared-race"));
  write("one.cu", "__device__ void wait() { missing(); }\n");
  EXPECT_THAT(races().kernels(), ElementsAre("k partial"));
  EXPECT_THAT(races().findings(), IsEmpty());
}

TEST_F(Linking, KeepsTheProgramsOfATreeApart) {
  for (const std::string program : {"right", "wrong"}) {
    write(program + "/k.cu", kCaller);
    write(program + "/wait.cu", program == "right" ? kBarrier : kNoBarrier);
  }
  EXPECT_THAT(races().findings(), ElementsAre("wrong/k.cu:4 shared-race"));
  EXPECT_THAT(races().kernels(), ElementsAre("k analysed", "k analysed"));
}

TEST_F(Linking, FollowsCallsThroughSeveralFilesAndBack) {
  write("k.cu", std::string(kCaller) + "__device__ void last() { __syncthreads(); }\n");
  write("wait.cu", "#include \"gate.h\"\n__device__ void wait() { Gate(1).pass<int>(); }\n");
  write("gate.h", "struct Gate { __device__ Gate(int); template <class T> __device__ void pass() const; int n; };\n");
  write("gate.cu", "#include \"gate.h\"\n__device__ void last();\n__device__ Gate::Gate(int n) : n(n) {}\n"
                   "template <class T> __device__ void Gate::pass() const { if (n) last(); }\n"
                   "template __device__ void Gate::pass<int>() const;\n");
  EXPECT_THAT(races().kernels(), ElementsAre("k analysed"));
  EXPECT_THAT(races().findings(), IsEmpty());
}

TEST_F(Linking, KeepsPrivateBuffersOfOneNameApart) {
  const auto fileWith = [](const std::string &size, const std::string &rest) {
    return "static __device__ int *buffer() { __shared__ int s[" + size + "]; return s; }\n" + rest;
  };
  write("k.cu", fileWith("64", "__device__ int other(int);\n__global__ void k(int *p) {\n"
                               "  buffer()[threadIdx.x] = *p; *p = other(buffer()[threadIdx.x]);\n}\n"
                               "void run(int *p) { k<<<1, 64>>>(p); }\n"));
  write("other.cu", fileWith("32", "__device__ int other(int v) { return buffer()[threadIdx.x] += v; }\n"));
  const CommandResult result = lint("--checks shared-out-of-bounds");
  EXPECT_THAT(result.findings(), ElementsAre("other.cu:2 shared-out-of-bounds"));
  EXPECT_THAT(result.out, HasSubstr(R"("buffer": "s")"));
}

TEST_F(Linking, SharesABufferThatAnotherFileDefines) {
  write("k.cu", "extern __shared__ int s[64];\n__device__ void fill(int *);\n"
                "__global__ void k(int *p) { fill(p); p[threadIdx.x] = s[63 - threadIdx.x]; }\n"
                "void run(int *p) { k<<<1, 64>>>(p); }\n");
  write("fill.cu", "__shared__ int s[64];\n"
                   "__device__ void fill(int *p) { s[threadIdx.x] = p[threadIdx.x]; __syncthreads(); }\n");
  EXPECT_THAT(lint().findings(), IsEmpty());
  write(".cudalint.yaml", "flags: -rdc=true\n");
  EXPECT_THAT(lint().findings(), IsEmpty());
  EXPECT_THAT(lint().kernels(), ElementsAre("k analysed"));
}

TEST_F(Linking, HoldsWhileAFixIsChecked) {
  write("k.cu", kCaller);
  write("wait.cu", kNoBarrier);
  races("--fix --unsafe-fixes");
  EXPECT_THAT(read("k.cu"), HasSubstr("__syncthreads()"));
  EXPECT_EQ(read("wait.cu"), kNoBarrier);
  EXPECT_THAT(races().findings(), IsEmpty());
}

TEST_F(Linking, GivesShardsTheReportOfOneRun) {
  write("k.cu", kCaller);
  write("wait.cu", std::string(kNoBarrier) + "__global__ void idle(int *p) { *p = 1; }\n");
  races("--shard 1/2 -o ../1.json");
  races("--shard 2/2 -o ../2.json");
  const CommandResult merged = shell("cudalint merge ../1.json ../2.json --format json");
  EXPECT_THAT(merged.findings(), ElementsAre("k.cu:4 shared-race"));
  EXPECT_EQ(merged.out, races().out);
}

} // namespace
} // namespace cudalint::test
