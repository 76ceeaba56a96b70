#include "core/Edit.h"
#include "tests/validation/Bench.h"
#include "validation/Records.h"

#include <gmock/gmock.h>

namespace cudalint::test {
namespace {

using testing::HasSubstr;

/// A kernel whose `body` runs after a needless trip through shared memory, which gives it a finding.
std::string kernelWith(const std::string &parameters, const std::string &body, const std::string &rest = "") {
  return "// cudalint: block(128)\n__global__ void kernel(" + parameters + R"() {
  __shared__ int slot[128];
  slot[threadIdx.x] = blockIdx.x * 128 + threadIdx.x;
  __syncthreads();
  const int i = slot[threadIdx.x];
  )" + body +
         "\n}\n" + rest;
}

TEST(Planning, TakesTheLaunchSitesValues) {
  const LaunchPlan plan = Bench(launchedTranspose(4096)).prepare().plan;
  EXPECT_EQ(plan.text(), "grid 128x128, block 32x8, side=4096");
  EXPECT_EQ(plan.buffers.at(1).bytes, 4U * 4096 * 4096);
  EXPECT_EQ(plan.buffers[0].fields.at(0).type, Scalar::F32);
  EXPECT_TRUE(plan.buffers[0].isRead);
  EXPECT_FALSE(plan.buffers[1].isRead);
  EXPECT_EQ(plan.origin, "the launch at kernel.cu:15; buffers: in 64.0 MB, out 64.0 MB; seeded random data");
}

TEST(Planning, FollowsTheFormulasOfTheHostCode) {
  const std::string source = kernelWith("float *out, int count, int twice", "if (i < count) out[i] = twice;",
                                        "void run(float *p, int n) { kernel<<<(n + 127) / 128, 128>>>(p, n, 2 * n); }");
  EXPECT_EQ(Bench(source).prepare().plan.text(), "grid 131072, block 128, count=16777216, twice=33554432");
  EXPECT_EQ(Bench(source)
                .prepare("version: 1\nkernels: [{name: kernel, arguments: [{name: count, value: 1000}]}]")
                .plan.text(),
            "grid 8, block 128, count=1000, twice=2000");
}

TEST(Planning, ChoosesNoSizeWhoseSquareOverflows) {
  const LaunchPlan plan =
      Bench(kernelWith("float *out, int side", "if (i < side) out[i] = i / (side * side);")).prepare().plan;
  EXPECT_LE(plan.arguments.at(1).bits, 46340U);
}

TEST(Planning, NamesAFieldInEitherForm) {
  const std::string source =
      "struct P { float *out; float scale; int rows; };\n" + kernelWith("P p", "p.out[i] = p.scale * p.rows;");
  for (const std::string name : {"p.rows", "p+12"})
    EXPECT_THAT(Bench(source)
                    .prepare("version: 1\nkernels: [{name: kernel, arguments: [{name: " + name +
                             ", value: 7}, {name: p.out, bytes: 100000000}]}]")
                    .plan.text(),
                HasSubstr("p.rows=7"));
}

TEST(Planning, WatchesAFaultOnTheFewestBlocksThatShowIt) {
  const auto watched = [](const std::string &condition) {
    const Preparation preparation =
        Bench("__global__ void k(float *p) { __shared__ float s[64]; s[threadIdx.x] = p[threadIdx.x];\n" + condition +
                  " __syncthreads();\np[blockIdx.x * 64 + threadIdx.x] = s[63 - threadIdx.x]; }\n"
                  "void run(float *p) { k<<<4096, 64>>>(p); }",
              "shared-race")
            .prepare();
    return (preparation.smallPlans.empty() ? preparation.plan : preparation.smallPlans[0]).grid.x;
  };
  EXPECT_EQ(watched("if (false)"), 1U);
  EXPECT_EQ(watched("if (blockIdx.x == 0)"), 2U);
  EXPECT_EQ(watched("if (blockIdx.x < 4095)"), 4096U);
}

TEST(Planning, MakesTexturesAndCooperativeLaunches) {
  if (!hasNvcc())
    GTEST_SKIP() << "needs the toolkit's headers";
  const Preparation plain =
      Bench("#include <cooperative_groups.h>\n" +
            kernelWith("float *out, cudaTextureObject_t image",
                       "out[i] = tex2D<float>(image, i, 0); cooperative_groups::this_grid().sync();"))
          .prepare();
  EXPECT_TRUE(plain.plan.isCooperative);
  EXPECT_EQ(plain.plan.arguments.at(1).texture.value_or(TextureUse()).dimensions, 2U);
  EXPECT_THAT(Bench(kernelWith("float *out, cudaTextureObject_t cube", "out[i] = tex3D<float>(cube, i, 0, 0);"))
                  .prepare()
                  .problem,
              HasSubstr("kind of texture"));
}

TEST(Planning, InfersALaunchThatFillsTheGpuAndFitsItsBuffers) {
  const LaunchPlan plan = Bench("// cudalint: block(32, 8)" + std::string(kTranspose)).prepare().plan;
  EXPECT_EQ(plan.text(), "grid 128x128, block 32x8, side=4096");
  EXPECT_GE(plan.buffers.at(1).bytes, 4U * 4096 * 4096);
  EXPECT_THAT(plan.origin, HasSubstr("inferred: side, the grid, the size of in, the size of out"));
}

TEST(Planning, RaisesACountUntilTheGpuIsFull) {
  const LaunchPlan plan = Bench(kernelWith("float *out, int n", "if (i < n) out[i] = 1;")).prepare().plan;
  EXPECT_EQ(plan.text(), "grid 32768, block 128, n=16777216");
  EXPECT_EQ(plan.buffers.at(0).bytes, 32768U * 128 * 4);
}

TEST(Planning, FitsAnUnknownCountToAKnownGrid) {
  const std::string launch = "void run(float *out, int n) { kernel<<<300, 128>>>(out, n); }";
  EXPECT_EQ(Bench(kernelWith("float *out, int n", "if (i < n) out[i] = 1;", launch)).prepare().plan.text(),
            "grid 300, block 128, n=38400");
}

TEST(Planning, EnlargesASmallLaunchWithoutOverlappingStores) {
  const Preparation prepared = Bench(launchedTranspose(64)).prepare();
  ASSERT_TRUE(prepared.fullPlan);
  const LaunchPlan &full = *prepared.fullPlan;
  EXPECT_GE(full.grid.count(), 4096U);
  EXPECT_GE(full.arguments[2].bits, full.grid.y * 32);
  EXPECT_GE(full.buffers[1].bytes, full.grid.count() * 32 * 32 * 4);
}

TEST(Planning, KeepsIndicesInsideWhatTheyIndex) {
  const LaunchPlan plan =
      Bench("__device__ float bins[10];\n" + kernelWith("const int *keys", "atomicAdd(&bins[keys[i]], 1.0f);"))
          .prepare()
          .plan;
  ASSERT_EQ(plan.buffers.size(), 2U);
  EXPECT_EQ(plan.buffers[0].fields.at(0).type, Scalar::I32);
  EXPECT_EQ(plan.buffers[0].mostInteger, 9);
  EXPECT_TRUE(plan.buffers[1].keepsInitializer);
}

TEST(Planning, FillsStructsAndConstants) {
  const LaunchPlan plan =
      Bench("struct View { int skip; double *data; };\n__constant__ float taps[4];\n" +
            kernelWith("View view", "view.data[i + view.skip] = taps[1];",
                       "void run() { View v{7}; cudaMalloc(&v.data, 9000); kernel<<<8, 128>>>(v); }"))
          .prepare()
          .plan;
  EXPECT_EQ(plan.text(), "grid 8, block 128, view.skip=7");
  ASSERT_EQ(plan.buffers.size(), 2U);
  EXPECT_EQ(plan.buffers[0].bytes, 9000U);
  EXPECT_EQ(plan.buffers[0].fields.at(0).type, Scalar::F64);
  EXPECT_EQ(plan.buffers[1].name, "taps");
  EXPECT_FALSE(plan.buffers[1].keepsInitializer);
}

TEST(Planning, FillsATableOfPointersThatTheHostMakes) {
  const std::string host = "void run() { double **rows; cudaMalloc(&rows, 64); kernel<<<8, 128>>>(rows); }";
  const Preparation table = Bench(kernelWith("double **rows", "rows[blockIdx.x][i] = 1;", host)).prepare();
  EXPECT_EQ(table.problem, "");
  ASSERT_EQ(table.plan.buffers.at(0).pointee, 1U);
  EXPECT_EQ(table.plan.buffers.at(1).parts, 8U);
  EXPECT_EQ(table.plan.buffers[1].fields.at(0).type, Scalar::F64);
  EXPECT_THAT(Bench(kernelWith("double **rows", "((float **)rows[blockIdx.x])[0][i] = 1;", host)).prepare().problem,
              HasSubstr("'*rows' holds pointers"));
}

TEST(Planning, RefusesOtherBuffersOfPointers) {
  EXPECT_THAT(Bench(kernelWith("float **rows", "rows[blockIdx.x][i] = 1;")).prepare().problem,
              HasSubstr("'rows' holds pointers"));
}

TEST(Planning, PicksTheFirstEntryOfATable) {
  const Preparation prepared =
      Bench("__constant__ float gains[2];\n" + kernelWith("float *out, int mode", "out[i] = gains[mode];")).prepare();
  EXPECT_EQ(prepared.problem, "");
  EXPECT_EQ(prepared.plan.arguments.at(1).bits, 0U);
}

TEST(Planning, ChoosesNoSizesWhoseWideProductIsHuge) {
  const LaunchPlan plan =
      Bench(kernelWith("float *out, size_t a, size_t b, size_t c",
                       "for (size_t j = i; j < a * b * c; j += 1024) out[j] = 1;",
                       "void run(float *p, size_t a, size_t b, size_t c) { kernel<<<8, 128>>>(p, a, b, c); }"))
          .prepare()
          .plan;
  EXPECT_THAT(plan.arguments.at(1).bits * plan.arguments.at(2).bits * plan.arguments.at(3).bits,
              testing::AllOf(testing::Gt(0U), testing::Lt(1U << 31)));
}

TEST(Planning, ChoosesNoSizeThatItsParameterCannotHold) {
  const LaunchPlan plan = Bench(kernelWith("float *out, short n", "out[i] = n;",
                                           "void run(float *p, int n) { kernel<<<n / 128, 128>>>(p, n); }"))
                              .prepare()
                              .plan;
  EXPECT_EQ(plan.arguments.at(1).bits, plan.grid.x * 128);
}

TEST(Planning, StartsLocksAsFree) {
  const LaunchPlan plan =
      Bench(kernelWith("int *locks", "while (atomicCAS(locks + i, -1, 1) != -1) {} locks[i] = -1;")).prepare().plan;
  EXPECT_EQ(plan.buffers.at(0).leastInteger, -1);
  EXPECT_EQ(plan.buffers[0].mostInteger, -1);
}

TEST(Planning, ChoosesNoPitchThatMisalignsAVector) {
  const LaunchPlan plan = Bench(kernelWith("float *out, int pitch", "*(float4 *)(out + i * pitch) = float4{};",
                                           "void run(float *p, int n) { if (n < 128) kernel<<<8, 128>>>(p, n); }"))
                              .prepare()
                              .plan;
  EXPECT_EQ(plan.arguments.at(1).bits % 4, 0U);
}

TEST(Planning, PrintsASpecThatCanBeReadBack) {
  Bench bench(kernelWith("float *out, size_t step", "out[i + (step + 1) * 1000000000] = 1;"));
  const Preparation failed = bench.prepare();
  EXPECT_THAT(failed.problem, HasSubstr("--spec"));
  EXPECT_THAT(failed.spec, HasSubstr("{name: step, value: "));
  EXPECT_EQ(bench.prepare(failed.spec).problem, "");
}

TEST(Planning, PrefersTheSpec) {
  Bench bench(launchedTranspose(4096));
  const std::string head = "version: 1\nkernels:\n- name: transpose\n  grid: 2x2\n  arguments:\n";
  const LaunchPlan plan =
      bench.prepare(head + "  - {name: side, value: 64}\n  - {name: in, bytes: 16384, min: -2, max: 2}").plan;
  EXPECT_EQ(plan.text(), "grid 2x2, block 32x8, side=64");
  EXPECT_EQ(plan.buffers.at(0).bytes, 16384U);
  EXPECT_EQ(plan.buffers[0].leastReal, -2);
  EXPECT_THAT(bench.prepare(head + "  - {name: sid, value: 64}").problem, HasSubstr("'sid'"));
  EXPECT_THAT(bench.prepare(head + "  - {name: side, value: many}").problem, HasSubstr("a value of type i32"));
}

TEST(Planning, RemovesAndKeepsDeadWork) {
  Bench bench(R"(__global__ void kernel(float *x, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k) { sum += x[k]; }
  x[threadIdx.x] = 1;
})",
              "unused-result");
  const DeadCodeEdits edits = bench.prepare().deadCode;
  const auto edited = [&](const std::vector<Edit> &some) {
    return applyEdits(bench.scratch.path("kernel.cu"), bench.scratch.read("kernel.cu"), some);
  };
  EXPECT_THAT(edited(edits.withoutStatements), HasSubstr("++k) { {} }\n  x["));
  EXPECT_THAT(edited(edits.withoutLoops), HasSubstr("sum = 0;\n  for (; false;) {}\n  x["));
  EXPECT_THAT(edited(edits.keeping), HasSubstr("sum = 0; auto &&cudalint_kept_sum"));
}

TEST(Planning, SurvivesTheTripBetweenProcesses) {
  UnitPreparation sent{{"/a b/\"c\".cu"}, {Bench(launchedTranspose(64)).prepare()}};
  sent.findings[0].deadCode.keeping = {{"f", 1, 2, " two\n\tlines: '#' "}};
  const UnitPreparation received = cantFail(deserialize<UnitPreparation>(serialize(sent)));
  EXPECT_EQ(received.userFiles, sent.userFiles);
  EXPECT_EQ(received.findings.at(0).deadCode.keeping, sent.findings[0].deadCode.keeping);
  EXPECT_EQ(received.findings[0].spec, sent.findings[0].spec);
  EXPECT_EQ(received.findings[0].plan.buffers.at(0).fields.size(), 1U);
  EXPECT_EQ(received.findings[0].fullPlan->text(), sent.findings[0].fullPlan->text());
}

} // namespace
} // namespace cudalint::test
