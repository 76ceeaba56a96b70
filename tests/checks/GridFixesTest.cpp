// The fixes of index-overflow and invalid-launch.
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>

namespace cudalint::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

class GridFixes : public testing::Test, public Scratch {
protected:
  std::string fixed(const std::string &source, const std::string &options = "") const {
    write("a.cu", source);
    lint("a.cu --checks index-overflow,invalid-launch --fix " + options);
    return read("a.cu");
  }

  static std::string withRows(const std::string &body) {
    return "__global__ void k(char *p, int width) {\n  const int row = blockIdx.x, column = threadIdx.x;\n" + body +
           "\n}\nvoid run(char *p) { k<<<100000, 256>>>(p, 65536); }\n";
  }

  static std::string withLaunch(const std::string &launch) {
    return "__global__ void k(int *p) { extern __shared__ int s[]; p[threadIdx.x] = 0; }\n"
           "void run(int *p, int n) {\n" +
           launch + "\n}\n";
  }
};

TEST_F(GridFixes, ASignedSubscriptIsWidenedBeforeItsProduct) {
  EXPECT_THAT(fixed(withRows("  p[column + row * width] = 0;")),
              HasSubstr("p[column + static_cast<long long>(row) * width]"));
  EXPECT_THAT(lint("--checks index-overflow").findings(), IsEmpty());
}

TEST_F(GridFixes, WideningAVariableIsUnsafe) {
  const std::string source = withRows("  int at = row * width;\n  p[at] = 0;");
  EXPECT_EQ(fixed(source), source);
  EXPECT_THAT(fixed(source, "--unsafe-fixes"), HasSubstr("long long at = static_cast<long long>(row) * width;"));
}

TEST_F(GridFixes, UnsignedArithmeticMayBeMeantToWrap) {
  const std::string source = withRows("  p[blockIdx.x * width] = 0;");
  EXPECT_EQ(fixed(source), source);
  EXPECT_THAT(lint("--checks index-overflow").out, HasSubstr("meant to wrap"));
}

TEST_F(GridFixes, AConstantSizeOptsInBeforeItsLaunch) {
  EXPECT_THAT(fixed(withLaunch("  k<<<1, 32, 65536>>>(p);")),
              HasSubstr("\n  cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);\n  k<<<"));
  EXPECT_THAT(lint("--checks invalid-launch").findings(), IsEmpty());
}

TEST_F(GridFixes, ARunTimeSizeOptsInOnlyWhenItIsLarge) {
  EXPECT_THAT(fixed(withLaunch("  if (n > 60000) return;\n  k<<<1, 32, n>>>(p);")), HasSubstr("if (n > 49152)\n"));
}

TEST_F(GridFixes, ALaunchThatIsABranchOfItsOwnIsLeftAlone) {
  const std::string source = withLaunch("  if (n) k<<<1, 32, 65536>>>(p); else return;");
  EXPECT_EQ(fixed(source), source);
}

} // namespace
} // namespace cudalint::test
