#include "driver/engine/Records.h"
#include "tests/support/Scratch.h"

#include "analysis/program/PreparedKernel.h"

#include <gmock/gmock.h>

namespace cudalint::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

const std::string kSource = R"(constexpr int slots() {
  return 64;
}
__device__ int slotOf(int thread) {
  return thread;
}
__global__ void first(float *out) {
  out[threadIdx.x] = 1;
}
__global__ void second(float *out, const int *keys) {
  __shared__ float table[slots()];
  table[slotOf(threadIdx.x)] = out[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = table[keys[threadIdx.x]];
}
void host(float *out, int *keys) {
  first<<<1, 32>>>(out);
  second<<<1, 64>>>(out, keys);
}
)";

class KernelCaching : public testing::Test, public Scratch, private Monitor {
protected:
  KernelCaching() { EXPECT_THAT(analysedAfter("", ""), ElementsAre("first", "second")); }

  /// Replaces some text, and returns the kernels that are then analysed. The result must be that of a fresh start.
  std::vector<std::string> analysedAfter(const std::string &old, const std::string &now) {
    write("a.cu", text_.replace(text_.find(old), old.size(), now));
    Environment environment = llvm::cantFail(findEnvironment("none"));
    environment.cache = testCache();
    const UnitJob job{.input = {.file = path("a.cu"), .projectRoot = path()},
                      .checks = {{CheckId::BankConflict, CheckId::SharedRace, CheckId::SharedOutOfBounds}}};
    const UnitResult fresh = analyseUnit(job, environment, *this, {});
    analysed_.clear();
    EXPECT_EQ(serialize(analyseUnit(job, environment, *this, {.usesCache = true}).kernels), serialize(fresh.kernels));
    EXPECT_THAT(fresh.kernels.at(1).gaps, testing::Not(IsEmpty()));
    return analysed_;
  }

private:
  void prepared(const PreparedKernel &kernel) override { analysed_.push_back(kernel.source.name); }

  std::string text_ = kSource;
  std::vector<std::string> analysed_;
};

TEST_F(KernelCaching, AnalysesOnlyTheEditedKernelAndMovesTheOthersLines) {
  EXPECT_THAT(analysedAfter("= 1;", "= 2;\n\n  out[32 + threadIdx.x] = 3;"), ElementsAre("first"));
  EXPECT_THAT(analysedAfter("\n\n", ""), ElementsAre("first"));
  EXPECT_THAT(analysedAfter("", ""), IsEmpty());
}

TEST_F(KernelCaching, FollowsHelpersAndLaunches) {
  EXPECT_THAT(analysedAfter("return thread;", "return 63 - thread;"), ElementsAre("second"));
  EXPECT_THAT(analysedAfter("  first<<<", "  int unused = 0;\n  first<<<"), IsEmpty());
  EXPECT_THAT(analysedAfter("<<<1, 32>>>", "<<<1, 16>>>"), ElementsAre("first"));
}

TEST_F(KernelCaching, AnalysesAllAfterAnEditThatMayReachAny) {
  EXPECT_THAT(analysedAfter("return 64;", "return 128;"), ElementsAre("first", "second"));
  EXPECT_THAT(analysedAfter("= 1;", "= 1;\n#define float int\n"), ElementsAre("first", "second"));
  EXPECT_THAT(analysedAfter("float int", "float unsigned"), ElementsAre("first", "second"));
}

TEST_F(KernelCaching, KnowsWhatAMacroHidesInABody) {
  analysedAfter("void host(float *out, int *keys) {",
                "#define TYPE(n) struct Local { char bytes[n]; }\nvoid host(float *out, int *keys) {\n  TYPE(1);");
  EXPECT_THAT(analysedAfter("TYPE(1)", "TYPE(2)"), ElementsAre("first", "second"));
  analysedAfter("slotOf(threadIdx.x)", "slotOf(threadIdx.x) + __LINE__ / 100");
  EXPECT_THAT(analysedAfter("= 1;", "= 1;\n"), ElementsAre("first", "second"));
  analysedAfter("__LINE__", "__COUNTER__");
  EXPECT_THAT(analysedAfter("= 1;", "= 2;"), ElementsAre("first", "second"));
}

TEST_F(KernelCaching, AnalysesAKernelWithAFindingEachTime) {
  EXPECT_THAT(analysedAfter("return thread;", "return thread + 1;"), ElementsAre("second"));
  EXPECT_THAT(analysedAfter("", ""), ElementsAre("second"));
}

} // namespace
} // namespace cudalint::test
