// Each fix is safe, unsafe or withheld by its conditions in docs/fixes.md.
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>

namespace cudalint::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class FixSafety : public testing::Test, public Scratch {
protected:
  std::string check, launch = "128", before, parameters = "const float *in, float *out, int n";

  /// "safe: DESCRIPTION", "unsafe: CONDITION" or "none: REASON", for the first finding of the check.
  std::string fixFor(const std::string &body) const {
    write("a.cu", "#define T threadIdx.x\n" + before + "\n__global__ void k(" + parameters + ") {\n" + body +
                      "\n}\nvoid run(float *a, float *b, int n) { k<<<9, " + launch + ">>>(a, b, n); }\n");
    const llvm::json::Object report = lint("a.cu --checks " + check).json();
    if (report.getArray("findings")->empty())
      return "no finding";
    const llvm::json::Object &finding = *report.getArray("findings")->front().getAsObject();
    const llvm::json::Object *fix = finding.getObject("fix");
    if (!fix)
      return "none: " + finding.getString("no_fix_reason").value_or("").str();
    return fix->get("condition") ? "unsafe: " + fix->getString("condition")->str()
                                 : "safe: " + fix->getString("description")->str();
  }

  /// The file of the last `fixFor`, after the safe fixes.
  std::string fixed() const {
    lint("a.cu --fix --checks " + check);
    return read("a.cu");
  }
};

struct LayoutSafety : FixSafety {
  LayoutSafety() {
    check = "bank-conflict";
    launch = "dim3(32, 32)";
  }
  std::string withTile(const std::string &more, const std::string &shape = "[32][32]") const {
    return fixFor("__shared__ __align__(16) float s" + shape +
                  "; s[threadIdx.y][T] = in[T]; __syncthreads(); out[T] = s[T][threadIdx.y];\n" + more);
  }
};

TEST_F(LayoutSafety, FollowsFromEachUseOfTheArray) {
  EXPECT_THAT(withTile(""), StartsWith("safe: pad each row by 1"));
  EXPECT_THAT(withTile("out[T + 32] = ((float *)s)[T + 40];"), StartsWith("unsafe: every address in 's'"));
  EXPECT_THAT(withTile("out[T + 32] = (&s[0][0])[T + 40];"), StartsWith("unsafe: "));
  EXPECT_THAT(withTile("const float *p = &s[0][0] + T; out[T + 32] = p[40];"), StartsWith("none: "));
  EXPECT_THAT(withTile("out[32] = sizeof(s);"), StartsWith("unsafe: the code that takes the size"));
  EXPECT_EQ(withTile("const float *row = s[1]; out[T + 32] = row[T];"), "unsafe: no pointer into 's' leaves its row");
  EXPECT_THAT(withTile("#ifdef OTHER\nmemset(s, 0, 4096);\n#endif"), StartsWith("unsafe: the use of 's' at line 6"));
  before = "#define CLEAR memset(s, 0, 4096)";
  EXPECT_THAT(withTile("#ifdef OTHER\nCLEAR;\n#endif"), StartsWith("unsafe: the use of 's' at line 2"));
  before =
      "__device__ float same(const float &x) { return x; } __device__ float next(const float &x) { return (&x)[1]; }";
  EXPECT_THAT(withTile("out[T + 32] = same(s[1][T]);"), StartsWith("safe"));
  EXPECT_THAT(withTile("if (blockIdx.x == 1) out[T + 32] = next(s[1][T]);"), StartsWith("unsafe: no pointer"));
}

TEST_F(LayoutSafety, NeedsEachIndexToStayInItsRow) {
  EXPECT_EQ(withTile("out[T + 32] = s[0][int(in[T]) & 1023];"), "unsafe: no index of 's' runs past its row");
  EXPECT_EQ(withTile("if (blockIdx.x == 1) out[T + 32] = s[0][T + 1];"), "unsafe: no index of 's' runs past its row");
  EXPECT_THAT(withTile("out[T + 32] = s[0][int(in[T]) & 31];"), StartsWith("safe"));
  EXPECT_THAT(withTile("if (n) for (int j = 0; j < 32; j += 8) out[T] += s[1][(threadIdx.y) % 8 + j];"),
              StartsWith("safe"));
}

TEST_F(LayoutSafety, KeepsTheAlignmentOfAccessesThatNoRunReaches) {
  EXPECT_THAT(withTile("if (blockIdx.x == 1) out[T] = ((float2 *)&s[1][2])->y;"),
              StartsWith("safe: pad each row by 2"));
  EXPECT_THAT(withTile("if (blockIdx.x == 1) out[T] = ((float4 &)s[1][4]).y;"), StartsWith("none: "));
  EXPECT_THAT(withTile(R"(asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 128;" :: "l"(out),
                       "r"((unsigned)__cvta_generic_to_shared(&s[1][0])) : "memory");)"),
              StartsWith("none: "));
}

TEST_F(LayoutSafety, KeepsTheAlignmentThatANeighbourHasByLuck) {
  const std::string use = " float b[128]; b[T] = in[T]; __syncthreads(); out[T] += ((float4 *)b)[T].x;";
  EXPECT_THAT(withTile("__shared__" + use, "[33][32]"), StartsWith("safe: swap the last two subscripts"));
  EXPECT_THAT(withTile("__shared__ __align__(16)" + use, "[33][32]"), StartsWith("safe: pad"));
}

TEST_F(LayoutSafety, StaysWithinTheLimitOfEveryKernelAndLaunch) {
  const std::string dynamic = "extern __shared__ float d[]; d[T] = in[T]; __syncthreads(); out[T] += d[31 - T];";
  launch = "dim3(32, 32), 45056";
  EXPECT_THAT(withTile(dynamic), StartsWith("safe: swizzle"));
  launch = "dim3(32, 32), 4096";
  EXPECT_THAT(withTile(dynamic), StartsWith("safe: pad"));
  launch = "dim3(32, 32), n";
  before = "#define N 32";
  EXPECT_THAT(withTile(dynamic, "[N][N]"), HasSubstr("stays within its limit"));
  launch = "dim3(32, 32)";
  before = "__device__ float flip(float x) { __shared__ float s[32][32]; s[threadIdx.y][T] = x; __syncthreads();\n"
           "return s[T][threadIdx.y]; }\n__global__ void full(float *g) { __shared__ float rest[11 * 1024];\n"
           "rest[T] = g[T]; __syncthreads(); if (g[0] > 1) g[T] = flip(rest[31 - T]); }";
  fixFor("out[T] = flip(in[T]);");
  EXPECT_THAT(fixed(), HasSubstr("float s[32][32];"));
}

TEST_F(LayoutSafety, ASwizzleMustHoldForEveryValueOfAMacro) {
  launch = "32";
  const auto flat = [&](const std::string &size) {
    return fixFor("__shared__ float s[" + size +
                  "]; s[T * 32] = in[T]; __syncthreads(); out[T] = s[992 - T * 32];"
                  "extern __shared__ float d[]; d[T] = 1; __syncthreads(); out[T] += d[0];");
  };
  launch = "32, 45056";
  before = "#define N 32\nconstexpr int kSide = 32;";
  EXPECT_EQ(flat("N * N"), "unsafe: in every build and instantiation its size is a multiple of 32 elements");
  EXPECT_THAT(flat("N * 32"), StartsWith("safe: swizzle"));
  EXPECT_THAT(flat("kSide * kSide"), StartsWith("safe: swizzle"));
  before = "#ifdef OTHER\nconstexpr int kSide = 18;\n#else\nconstexpr int kSide = 32;\n#endif";
  EXPECT_THAT(flat("kSide * kSide"), StartsWith("unsafe: in every build"));
}

TEST_F(LayoutSafety, KnowsTheSizesOfOtherBuilds) {
  const std::string limit = "stays within its limit";
  EXPECT_THAT(
      fixFor("#ifdef BIG\nconstexpr int kRows = 384;\n#else\nconstexpr int kRows = 32;\n#endif\n"
             "__shared__ float s[kRows][32]; s[threadIdx.y][T] = in[T]; __syncthreads(); out[T] = s[T][threadIdx.y];"),
      Not(HasSubstr("safe: pad")));
  write("big.h", "#define ROWS 384\n");
  before = "#ifdef BIG\n#include \"big.h\"\n#else\n#define ROWS 32\n#endif\n#define N 32";
  EXPECT_THAT(withTile("", "[ROWS][N]"), HasSubstr(limit));
  before = "#ifdef WIDE\ntypedef double real;\n#else\ntypedef float real;\n#endif\n#define N 32";
  const std::string use = "[N]; s[threadIdx.y][T] = in[T]; __syncthreads(); out[T] = s[T][threadIdx.y];";
  EXPECT_THAT(fixFor("__shared__ real s[32]" + use), StartsWith("safe: pad"));
  EXPECT_THAT(fixFor("__shared__ real s[192]" + use), HasSubstr(limit));
  launch = "dim3(32, 32), 4096";
  before = "#define N 32\n__global__ void k(const float *, float *, int);\nvoid *const node = (void *)k;";
  EXPECT_THAT(withTile("extern __shared__ float d[]; d[T] = in[T]; __syncthreads(); out[T] += d[31 - T];", "[N][N]"),
              HasSubstr(limit));
}

TEST_F(LayoutSafety, TrustsNoRunForABoundThatMayDiffer) {
  before = "#ifdef OTHER\n#define COUNT 64\n#else\n#define COUNT 32\n#endif";
  EXPECT_EQ(withTile("for (int i = 0; i < COUNT; i++) out[T] += s[0][i];"),
            "unsafe: no index of 's' runs past its row");
  before = "template <int N> __device__ float last(const float (&row)[N]) { return row[N - 1]; }";
  EXPECT_THAT(withTile("if (blockIdx.x == 1) out[T] = last(s[1]);"), StartsWith("unsafe: the code that deduces"));
}

TEST_F(LayoutSafety, ANewFunctionIsInEveryBuildThatCallsIt) {
  launch = "32";
  const std::string body = "__shared__ float s[1024]; s[T << 5] = in[T]; __syncthreads(); out[T] = s[992 - (T << 5)];";
  before = "/* Two lines\n   of comment. */";
  EXPECT_THAT(fixFor(body), StartsWith("safe"));
  before = "#ifdef TUNED\n__launch_bounds__(32)\n#endif";
  EXPECT_THAT(fixFor(body), StartsWith("none: the new function"));
}

TEST_F(LayoutSafety, MacroBodiesAndOtherFilesAreLeftAlone) {
  launch = "32";
  before = "#define AT(i) s[i]";
  EXPECT_THAT(fixFor("__shared__ float s[1024]; AT(T << 5) = in[T]; __syncthreads(); out[T] = AT(T);"),
              HasSubstr("body of a macro"));
  before = "#define DECLARE(n) __shared__ float s[32][n]; constexpr int kColumns = n";
  fixFor("DECLARE(32); s[T][0] = in[T * kColumns]; __syncthreads(); out[T] = s[0][0];");
  EXPECT_THAT(fixed(), HasSubstr("DECLARE(32);"));
  write("tile.cuh", "__shared__ float s[32][32];\n");
  before = "#include \"tile.cuh\"";
  EXPECT_THAT(fixFor("s[T][0] = in[T]; __syncthreads(); out[T] = s[0][0];"), HasSubstr("not among the paths given"));
}

struct FillSafety : FixSafety {
  FillSafety() { check = "single-thread-fill"; }
  std::string fill(const std::string &code) const {
    return fixFor("__shared__ float s[128];\n" + code + "\n__syncthreads(); out[T] = s[T % 64] + s[0];");
  }
  std::string loop(const std::string &body) const { return fill("if (T == 0) for (int i = 0; i < 64; i++) " + body); }
  const std::string copy = "for (int i = 0; i < 64; i++) s[i] = in[i];";
};

TEST_F(FillSafety, NeedsEveryThreadToArrive) {
  EXPECT_THAT(fill("if (T == 0) " + copy), StartsWith("safe"));
  EXPECT_THAT(fill("if (T == 0) for (int i = 0; i < n; i++) s[i] = in[i];"), StartsWith("safe"));
  EXPECT_THAT(fill("if (n < 3) return; if (!T) " + copy), StartsWith("safe"));
  for (const char *exit : {"if (T >= 100) return;", "bool live = true; if (T >= n) live = false; if (!live) return;",
                           "if (T >= n) asm volatile(\"exit;\");"})
    EXPECT_EQ(fill(exit + ("if (T == 0) " + copy)), "none: not every thread reaches the fill") << exit;
  before = "__device__ void stage(float *s, const float *in) { if (T == 0) " + copy + " }";
  EXPECT_THAT(fill("stage(s, in);"), StartsWith("safe"));
  EXPECT_EQ(fill("if (T >= n) return; stage(s, in);"), "none: not every thread reaches the fill");
  before += "\n__global__ void other(float *g) { __shared__ float s[64]; if (g[T] > 0) stage(s, g); g[T] = s[0]; }";
  EXPECT_THAT(fill("stage(s, in);"), HasSubstr("not every thread reaches the fill"));
}

TEST_F(FillSafety, NeedsTheGuardToChooseAThread) {
  EXPECT_THAT(fill("if (blockIdx.x * 128 + T == 0) " + copy), StartsWith("none: the guard may choose no thread"));
  EXPECT_EQ(fill("if (T == 40) " + copy), "unsafe: every block has a thread that passes the guard");
}

TEST_F(FillSafety, NeedsPassesThatOnlyFillTheirOwnElements) {
  for (const char *body :
       {"s[63 - i] = in[i];", "{ s[2 * i] = in[i]; s[2 * i + 1] = 0; }", "{ s[i] = 1; s[i + 64] = 2; }",
        "s[i] = sqrtf(in[i + n]);", "for (int j = 0; j < 2; j++) s[j * 64 + i] = j;"})
    EXPECT_THAT(loop(body), StartsWith("safe")) << body;
  EXPECT_THAT(loop("s[i * n % 64] = in[i];"), Not(StartsWith("safe")));
  EXPECT_THAT(loop("{ s[i] = in[i]; s[i + n] = 0; }"), Not(StartsWith("safe")));
  before = "__device__ void count(float *p) { *p += 1; }";
  for (const char *body :
       {"s[i] = i < n ? in[i] : s[i - n];", "{ s[i] = in[i]; out[200] = i; }", "{ s[i] = 1; count(out); }",
        "{ s[i] = in[i]; if (i > n + 40) break; }", "{ s[i] = in[i]; if (in[i] > 3) s[99] = i; }",
        "s[i] = in[i + blockIdx.x * 128 + T];", "s[i] = __activemask();", "{ s[i] = in[i]; n += i; }"})
    EXPECT_THAT(loop(body), StartsWith("none: ")) << body;
}

TEST_F(FillSafety, AddsABarrierWhereOtherCodeMayTouchItsMemory) {
  EXPECT_THAT(fill("if (T == 0) { " + copy + " out[9] = 0; }"), HasSubstr("with a barrier"));
  EXPECT_THAT(fill("out[T] = 1; if (T == 0) " + copy), HasSubstr("with a barrier"));
  parameters = "const float *__restrict__ in, float *out, int n";
  EXPECT_THAT(fill("out[T] = 1; if (T == 0) " + copy), Not(HasSubstr("with a barrier")));
  EXPECT_THAT(fill("if (T == 1) while (*(volatile float *)out == 0) {} if (T == 0) " + copy),
              HasSubstr("does not wait"));
}

TEST_F(FillSafety, KeepsTypesNamesAndBytes) {
  fill("if (T == 0) for (auto i = 0; i < 64; i++) s[i] = (i - 8) / 3;");
  EXPECT_THAT(fixed(), HasSubstr("for (int i = threadIdx.x;"));
  fill("if (T == 0) for (char i = 0; i < 64; i++) s[i] = sizeof(i);");
  EXPECT_THAT(fixed(), HasSubstr("const char i = wide;"));
  EXPECT_THAT(fill("if (T == 0) for (long i = -4; i < 60; i++) s[i + 4] = i;"), Not(StartsWith("safe")));
  fill("if (T == 0) memcpy(s, in, 258);");
  EXPECT_THAT(fixed(), HasSubstr("reinterpret_cast<unsigned char *>(s)[i]"));
  before = "constexpr int base = 4; __device__ float table[64];\n__device__ void ramp(float *to, float steps) {\n"
           "for (int i = 0; i < 64; i++) to[i] = i / steps + base + table[i]; }\n"
           "template <int N> __device__ void add(float *to) { for (int i = 0; i < 64; i++) to[i] = i + N; }";
  fill("if (T == 0) ramp(s, 64);");
  EXPECT_THAT(fixed(), HasSubstr("i / static_cast<float>(64) + base"));
  for (const char *call : {"const int base = 5; if (T == 0) ramp(s, base);", "const int i = 5; if (T == 0) ramp(s, i);",
                           "constexpr int N = 1; if (T == 0) add<N + 1>(s);"})
    EXPECT_EQ(fill(call), "none: the helper's code could mean something else at the call") << call;
}

TEST_F(FillSafety, IsInDoubtBesideCodeOfOtherBuilds) {
  EXPECT_THAT(fill("if (T == 0) {\n#ifdef OTHER\nout[9] += 1;\n#endif\n" + copy + "}"), StartsWith("none: "));
  EXPECT_THAT(fill("#ifdef OTHER\nif (T > 9) return;\n#endif\nif (T == 0) " + copy), HasSubstr("other builds"));
  before = "#ifdef OTHER\n#define LOG(i) out[9] = i\n#define N 32\n#else\n#define LOG(i)\n#define N 64\n#endif";
  EXPECT_THAT(loop("{ s[i] = in[i]; LOG(i); }"), HasSubstr("other builds"));
  EXPECT_THAT(fill("if (T == 0) for (int i = 0; i < N; i++) s[i] = in[i];"), StartsWith("safe"));
}

TEST_F(FillSafety, KnowsTheTypesAndConditionsOfOtherBuilds) {
  before = "struct All { static __device__ bool ends() { return false; } };\n"
           "struct Some { static __device__ bool ends() { return T > 9; } };\n"
           "#ifdef OTHER\nusing Policy = Some; typedef long Index;\n#define ENDS (TID > 9)\n"
           "#else\nusing Policy = All; typedef int Index;\n#define ENDS 0\n#endif\n#define TID T";
  EXPECT_THAT(fill("if (Policy::ends()) return; if (T == 0) " + copy), HasSubstr("other builds"));
  EXPECT_THAT(fill("if (ENDS) return; if (T == 0) " + copy), HasSubstr("other builds"));
  EXPECT_THAT(fill("if (T == 0) for (Index i = -4; i < 60; i++) s[i + 4] = i;"), StartsWith("unsafe: the loop starts"));
  EXPECT_THAT(fill("if (T == 0) for (Index i = 0; i < 64; i++) s[i] = i;"), StartsWith("safe"));
}

TEST_F(FillSafety, LeavesTheCodeAroundItAsItIs) {
  fill("if (T == 0) {\n" + copy + "\n// Filled.\n} n = 2;");
  EXPECT_THAT(fixed(), testing::ContainsRegex("// Filled.\n *n = 2;"));
  EXPECT_THAT(fill("if (T == 0) { for (int r = 0; r < 8; r++) for (int c = 0; c < 8; c++) s[r * 8 + c] = r; }"),
              StartsWith("safe"));
}

struct BufferSafety : FixSafety {
  BufferSafety() { check = "single-use-shared"; }
  std::string buffer(const std::string &code) const { return fixFor("__shared__ float s[128];\n" + code); }
};

TEST_F(BufferSafety, NeedsThreadsThatShareAnElementToStoreAlike) {
  EXPECT_THAT(buffer("s[T] = in[T]; __syncthreads(); out[T] = s[T];"), StartsWith("safe: keep"));
  EXPECT_THAT(buffer("s[T] = 0; if (T < n) s[T] += in[T]; __syncthreads(); out[T] = s[T];"), StartsWith("safe: keep"));
  EXPECT_THAT(buffer("if (threadIdx.y == 0) s[T] = 2 * in[T]; __syncthreads(); out[T] = s[T];"),
              StartsWith("unsafe: in every launch"));
  EXPECT_THAT(
      buffer("if (T % blockDim.y == 0) s[T / blockDim.y] = 2 * in[T]; __syncthreads(); out[T] = s[T / blockDim.y];"),
      StartsWith("unsafe: in every launch"));
  EXPECT_THAT(buffer("float *mine = s + T; *mine = in[T]; __syncthreads(); out[T] = *mine;"), StartsWith("none: "));
  EXPECT_THAT(buffer("auto get = [=] { return s[T]; }; s[T] = 2 * in[T]; out[T] = get();"), StartsWith("none: "));
  EXPECT_THAT(
      fixFor(
          "for (int i = 0; i < 2; i++) { __shared__ float s[128]; if (i == 0) s[T] = 2 * in[T]; else out[T] = s[T]; }"),
      StartsWith("none: "));
}

TEST_F(BufferSafety, FollowsTheIndexThroughVariablesAndEndsAtALinkedList) {
  before = "struct Node { Node *next; };";
  EXPECT_THAT(
      buffer("const int t = T; s[t] = 2 * in[t]; for (Node *p = (Node *)out; p; p = p->next) n++; out[T] = s[T] + n;"),
      StartsWith("safe: keep"));
}

TEST_F(BufferSafety, NeedsRegistersInALargeBlock) {
  const std::string body = "__shared__ float s[4][1024]; for (int j = 0; j < 4; j++) s[j][T] = 2 * in[T + j];"
                           "for (int j = 0; j < 4; j++) out[T + j] = s[j][T];";
  EXPECT_THAT(fixFor(body), StartsWith("safe"));
  launch = "1024";
  EXPECT_THAT(fixFor(body), HasSubstr("enough registers"));
}

TEST_F(BufferSafety, TakesOnlyTheBarriersThatOrderNothing) {
  const std::string store = "s[T] = 2 * in[T];", read = " __syncthreads(); out[T] = s[T];";
  EXPECT_THAT(buffer(store + read), HasSubstr("the barriers stay"));
  parameters = "const float *__restrict__ in, float *out, int n";
  EXPECT_THAT(buffer(store + read), HasSubstr("remove the barriers"));
  for (const char *more : {"if (blockIdx.x == 1) out[127 - T] = 1;", "__threadfence();", "n = __shfl_sync(~0u, n, 1);"})
    EXPECT_THAT(buffer((store + more).append(read)), HasSubstr("the barriers stay")) << more;
  EXPECT_THAT(buffer(store + "\n#ifdef OTHER\nout[127 - T] = 1;\n#endif\n" + read), HasSubstr("other builds"));
}

TEST_F(FixSafety, ABarrierIsNotAddedBesideAWait) {
  check = "shared-race";
  const std::string race = "__shared__ float s[128]; s[T] = in[T];\nout[T] = s[127 - T];\n";
  EXPECT_THAT(fixFor(race), StartsWith("safe: add __syncthreads()"));
  EXPECT_THAT(fixFor(race + "__syncthreads(); while (atomicAdd(out, 0) == 0) {}"), HasSubstr("does not wait"));
}

TEST_F(FixSafety, ABarrierGoesAboveCommentsAndNothingElse) {
  check = "shared-race";
  fixFor("__shared__ float s[128]; s[T] = in[T];\nif (n)\n*out = 0;\n/* Now\n   mirror. */\nout[T] = s[127 - T];");
  EXPECT_THAT(fixed(), HasSubstr("if (n)\n*out = 0;\n__syncthreads();\n/* Now"));
}

TEST_F(FixSafety, ALiteralMustFitAFloat) {
  check = "double-promotion";
  EXPECT_THAT(fixFor("out[0] = in[0] * 1e-60;"), StartsWith("none: the literal is outside"));
}

} // namespace
} // namespace cudalint::test
