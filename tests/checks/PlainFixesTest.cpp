// The fixes that a maintainer would write: a longer pitch, a padding constant, other axes, sequential addressing.
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>

namespace cudalint::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class PlainFixes : public testing::Test, public Scratch {
protected:
  std::string before, launch = "999, dim3(32, 32)";

  std::string fixed(const std::string &body, const std::string &options = "--unsafe-fixes") const {
    write("a.cu", "#define X threadIdx.x\n#define Y threadIdx.y\n" + before +
                      "\n__global__ void k(const float *in, float *out, int n) {\n" + body +
                      "\n}\nvoid run(float *a, float *b, int n) { k<<<" + launch + ">>>(a, b, n); }\n");
    lint("a.cu --fix " + options);
    return read("a.cu");
  }

  /// Transposes a tile through these two elements.
  static std::string flip(const std::string &stored, const std::string &loaded) {
    return stored + " = in[Y * 32 + X];\n__syncthreads();\nout[Y * 32 + X] = " + loaded + ";";
  }
};

TEST_F(PlainFixes, APitchChangesOnlyWhereItIsOne) {
  before = "#define N 32";
  EXPECT_THAT(fixed("__shared__ float s[N * N];\ns[Y * N + X] = in[Y * N + X];\n__syncthreads();\n"
                    "out[Y * N + X] = s[X * N + Y];",
                    ""),
              AllOf(HasSubstr("s[N * (N + 1)];\ns[Y * (N + 1) + X] = in[Y * N + X];"),
                    HasSubstr("out[Y * N + X] = s[X * (N + 1) + Y];")));
}

TEST_F(PlainFixes, APitchWithManyMentionsGetsAName) {
  EXPECT_THAT(fixed("__shared__ float s[32 * 32];\n" + flip("s[Y * 32 + X]", "s[X * 32 + Y] + s[X * 32 + 31 - Y]"), ""),
              HasSubstr("constexpr int s_pitch = 32 + 1;\n__shared__ float s[32 * s_pitch];"));
}

TEST_F(PlainFixes, AConstantThatIsOnlyThePitchIsChangedItself) {
  const std::string body = "__shared__ float s[32 * LD];\n" + flip("s[Y * LD + X]", "s[X * LD + Y]");
  before = "#define LD 32";
  EXPECT_THAT(fixed(body, ""), AllOf(HasSubstr("#define LD 33"), HasSubstr(body)));
  before = "constexpr int LD = 32;";
  EXPECT_THAT(fixed(body, ""), AllOf(HasSubstr("LD = 33;"), HasSubstr(body)));
  before = "constexpr int LD = 32;\nint count() { return LD; }";
  EXPECT_THAT(fixed(body, ""), AllOf(HasSubstr("LD = 32;"), HasSubstr("s[X * (LD + 1) + Y]")));
}

TEST_F(PlainFixes, APitchDoesNotGrowInsideANarrowType) {
  launch = "999, dim3(32, 8)";
  const std::string body = "__shared__ float s[8 * 32];\n" + flip("s[Y * 32 + X]", "s[X % 8 * 32 + Y]");
  for (const std::string use : {"const unsigned char i = Y * 32 + X;\nif (n == 77) out[X] = s[i];",
                                "if (n == 77) out[X] = s[(unsigned char)(Y * 32) + X];",
                                "if (n == 77) out[X] = s[(char)(Y / 2 * 32) * 1 + X];"})
    EXPECT_THAT(fixed(body + use), Not(testing::AnyOf(HasSubstr("s_pitch"), HasSubstr("32 + 1)")))) << use;
}

TEST_F(PlainFixes, AMacroThatPastingMayNameKeepsItsValue) {
  before = "#define LD_A 32\n#define LD(m) LD_##m\nint count() { return LD(A); }";
  EXPECT_THAT(fixed("__shared__ float s[32 * LD_A];\n" + flip("s[Y * LD_A + X]", "s[X * LD_A + Y]"), ""),
              AllOf(HasSubstr("#define LD_A 32"), HasSubstr("s[32 * (LD_A + 1)]")));
}

TEST_F(PlainFixes, TheSizeGrowsInTheFactorThatTheIndicesName) {
  before = "#define R 32\n#define C 32";
  EXPECT_THAT(fixed("__shared__ float s[C * R];\n" + flip("s[Y * C + X]", "s[X * C + Y]")),
              testing::AnyOf(HasSubstr("s[(C + 1) * R]"), HasSubstr("#define R 32\n#define C 33")));
}

TEST_F(PlainFixes, APitchIsUnsafeWhereACommandLineMayChangeAnIndex) {
  before = "#ifndef STEP\n#define STEP 32\n#endif\n#ifndef SHIFT\n#define SHIFT 0\n#endif";
  for (const std::string other : {"s[Y % 16 * STEP + X]", "s[Y % 16 * 32 + X + SHIFT]"})
    EXPECT_THAT(fixed("__shared__ float s[32 * 32];\n" + flip("s[Y * 32 + X]", "s[X * 32 + Y] + " + other), ""),
                Not(testing::AnyOf(HasSubstr("s_pitch"), HasSubstr("32 + 1)"))))
        << other;
}

TEST_F(PlainFixes, ALocalArrayIsNotSizedByANameThatIsDeclaredLater) {
  before = "constexpr int S = 16;";
  launch = "9999, dim3(32, 8)";
  EXPECT_THAT(
      fixed("__shared__ float s[32][32];\nconstexpr int S = 8;\nconst int at = blockIdx.x * 1024 + Y * 32 + X;\n"
            "for (int i = 0; i < 32; i += S) s[Y + i][X] = in[at + i * 32];\n__syncthreads();\n"
            "for (int i = 0; i < 32; i += S) out[at + i * 32] = s[Y + i][X];"),
      Not(HasSubstr("/ S]")));
}

TEST_F(PlainFixes, AnIndexThatServesGlobalMemoryTooKeepsItsValue) {
  EXPECT_THAT(fixed("__shared__ float s[32 * 32];\nconst int at = Y * 32 + X;\ns[at] = in[at];\n__syncthreads();\n"
                    "out[at] = s[X * 32 + Y];"),
              AllOf(HasSubstr("at = Y * 32 + X;"), HasSubstr("i ^ ")));
}

TEST_F(PlainFixes, AColumnFromDataMakesAPitchUnsafe) {
  const std::string body = "__shared__ float s[32 * 32];\n" + flip("s[Y * 32 + X]", "s[X * 32 + Y] + s[Y * 32 + n]");
  EXPECT_THAT(fixed(body, ""), Not(HasSubstr("32 + 1")));
}

TEST_F(PlainFixes, APaddingArgumentIsSetAtItsLaunch) {
  write("a.cu", "template <int PAD> __global__ void k(const float *in, float *out) {\nextern __shared__ float s[];\n"
                "const int X = threadIdx.x, Y = threadIdx.y;\n" +
                    flip("s[Y * (32 + PAD) + X]", "s[X * (32 + PAD) + Y]") +
                    "}\nvoid run(float *a) { constexpr int kPad = 0;\n"
                    "k<kPad><<<999, dim3(32, 32), 32 * (32 + kPad) * 4>>>(a, a); }\n");
  lint("--fix --unsafe-fixes");
  EXPECT_THAT(read("a.cu"), AllOf(HasSubstr("kPad = 1;"), HasSubstr("s[X * (32 + PAD) + Y]")));
}

TEST_F(PlainFixes, DynamicMemoryGrowsAtItsLaunch) {
  launch += ", 32 * 32 * sizeof(float)";
  EXPECT_THAT(fixed("extern __shared__ float s[];\n" + flip("s[Y * 32 + X]", "s[X * 32 + Y]")),
              AllOf(HasSubstr("s[X * (32 + 1) + Y]"), HasSubstr("32 * (32 + 1) * sizeof(float)")));
}

TEST_F(PlainFixes, ARunTimePitchIsMadeOdd) {
  launch = "999, 32, 32 * n * sizeof(float)";
  EXPECT_THAT(fixed("extern __shared__ float s[];\nfor (int r = 0; r < 32; ++r) for (int c = X; c < n; c += 32)\n"
                    "s[r * n + c] = in[r * n + c];\n__syncthreads();\nfloat sum = 0;\n"
                    "for (int c = 0; c < n; ++c) sum += s[X * n + c];\nout[X] = sum;"),
              AllOf(HasSubstr("s[r * (n | 1) + c] = in[r * n + c];"), HasSubstr("32 * (n | 1) * sizeof(float)")));
}

TEST_F(PlainFixes, AHelperThatTakesRowsGetsTheLongerOnes) {
  before = "__device__ float get(float tile[][32]) { return tile[X][Y]; }";
  EXPECT_THAT(fixed("__shared__ float s[32][32];\n" + flip("s[Y][X]", "get(s)"), ""),
              AllOf(HasSubstr("float tile[][32 + 1]"), HasSubstr("s[32][32 + 1]")));
}

TEST_F(PlainFixes, AFlattenedIndexStepsOverThePadding) {
  EXPECT_THAT(fixed("__shared__ float s[32][32];\nfloat *flat = &s[0][0];\nconst int i = Y * 32 + X;\n"
                    "flat[i] = in[i];\n__syncthreads();\nout[i] = s[X][Y];"),
              AllOf(HasSubstr("s[32][32 + 1]"), HasSubstr("flat[pad_s(i)] = in[i]"), HasSubstr("i + i / 32")));
}

TEST_F(PlainFixes, ACastOfDynamicMemoryIsSwizzledByItsOwnRows) {
  launch += ", 4096";
  EXPECT_THAT(fixed("extern __shared__ char raw[];\nfloat (*s)[32] = reinterpret_cast<float (*)[32]>(raw);\n" +
                    flip("s[Y][X]", "s[X][Y]")),
              HasSubstr("s[X][swizzle_s(X, Y)]"));
}

TEST_F(PlainFixes, WmmaIsToldTheLongerRows) {
  before = "#include <mma.h>\nusing namespace nvcuda;";
  launch = "999, 32";
  EXPECT_THAT(
      fixed(
          "__shared__ half s[16][128];\nfor (int i = 0; i < 64; ++i) s[i / 4][i % 4 * 32 + X] = __float2half(in[X]);\n"
          "__syncthreads();\nwmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;\n"
          "wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b;\n"
          "wmma::fragment<wmma::accumulator, 16, 16, 16, float> c;\nwmma::fill_fragment(c, 0);\n"
          "for (int i = 0; i < 8; ++i) { wmma::load_matrix_sync(a, &s[0][i * 16], 128);\n"
          "wmma::load_matrix_sync(b, &s[0][i * 16], 128); wmma::mma_sync(c, a, b, c); }\n"
          "wmma::store_matrix_sync(out, c, 128, wmma::mem_row_major);"),
      AllOf(HasSubstr("s[16][128 + 8]"), HasSubstr("16], 128 + 8);"), HasSubstr("(out, c, 128, ")));
}

TEST_F(PlainFixes, AReductionHalvesItsStrideUnlessItsPartialSumsAreUsed) {
  before =
      "template <class T> struct Memory { __device__ operator T *() { extern __shared__ int d[]; return (T *)d; } };";
  launch = "9999, 256, 1024";
  const std::string sum = "float *s = Memory<float>();\ns[X] = in[blockIdx.x * 256 + X];\n__syncthreads();\n"
                          "for (unsigned d = 1; d < blockDim.x; d *= 2) {\nint i = 2 * d * X;\n"
                          "if (i < blockDim.x) s[i] += s[i + d];\n__syncthreads();\n}\n";
  EXPECT_THAT(fixed(sum + "if (X == 0) out[blockIdx.x] = s[0];"),
              HasSubstr("d = blockDim.x / 2; d > 0; d /= 2) {\nint i = X;\nif (i < d) s[i] += s[i + d];"));
  EXPECT_THAT(fixed(sum + "out[blockIdx.x * 256 + X] = s[X];"), HasSubstr("d = 1; d < blockDim.x; d *= 2"));
}

TEST_F(PlainFixes, ASquareBlockSwapsItsAxes) {
  const std::string body = "const int row = blockIdx.x * 32 + threadIdx.x, column = blockIdx.y * 32 + threadIdx.y;\n"
                           "out[row * 4096 + column] = 2 * in[row * 4096 + column]";
  launch = "dim3(128, 128), dim3(32, 32)";
  EXPECT_THAT(fixed(body + ";"), HasSubstr("32 + threadIdx.y, column = blockIdx.y * 32 + threadIdx.x;"));
  EXPECT_THAT(fixed(body + " + __shfl_down_sync(~0U, row, 1);"), HasSubstr(body));
  launch = "dim3(128, 128), dim3(32, 8)";
  EXPECT_THAT(fixed(body + ";"), HasSubstr(body));
}

TEST_F(PlainFixes, AFillThatEveryRowRepeatsIsLeftToOne) {
  EXPECT_THAT(
      fixed("__shared__ float s[8][32];\nfor (int r = 0; r < 8; ++r) s[r][X] = in[r * 32 + X];\n"
            "out[Y * 32 + X] = s[Y % 8][X] + s[(Y + 1) % 8][X];",
            "--checks redundant-fill"),
      HasSubstr("if (threadIdx.y == 0)\n    for (int r = 0; r < 8; ++r) s[r][X] = in[r * 32 + X];\n__syncthreads();"));
}

TEST_F(PlainFixes, ACopyThroughATileKeepsItsLoadsAheadOfItsStores) {
  launch = "9999, dim3(32, 8)";
  const std::string body = "__shared__ float s[32][32];\nconst int at = blockIdx.x * 1024 + Y * 32 + X;\n"
                           "for (int i = 0; i < 32; i += 8) s[Y + i][X] = in[at + i * 32];\n__syncthreads();\n"
                           "for (int i = 0; i < 32; i += 8) out[at + i * 32] = s[Y + i][X];";
  EXPECT_THAT(fixed(body), AllOf(HasSubstr("\nfloat s[(32 + 8 - 1) / 8];"), HasSubstr("s[i / 8] = in[at + i * 32];")));
}

TEST_F(PlainFixes, NoneIsOfferedThatWouldMakeLoadsWaitForStores) {
  launch = "9999, dim3(32, 8)";
  const std::string body = "__shared__ float s[32][32];\nconst int at = blockIdx.x * 1024 + Y * 32 + X;\n"
                           "for (int i = 0; i < 32; i += 8) s[Y ^ i][X] = in[at + i * 32];\n__syncthreads();\n"
                           "for (int i = 0; i < 32; i += 8) out[at + i * 32] = s[Y ^ i][X];";
  EXPECT_THAT(fixed(body), HasSubstr(body));
  EXPECT_THAT(lint("a.cu").out, HasSubstr("expected to make 'k' slower"));
}

} // namespace
} // namespace cudalint::test
