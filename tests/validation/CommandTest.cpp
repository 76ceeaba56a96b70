#include "tests/validation/Bench.h"
#include "validation/tools/Cubin.h"
#include "validation/tools/Nvcc.h"
#include "validation/tools/Programs.h"

#include <gmock/gmock.h>

namespace cudalint::test {
namespace {

using testing::HasSubstr;

void expectOneLine(const CommandResult &result, const std::string &words) {
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr(words));
  EXPECT_EQ(std::ranges::count(result.err, '\n'), 1) << result.err;
}

TEST(ValidateCommand, SaysWhatIsMissing) {
  const Scratch scratch;
  expectOneLine(scratch.shell("program=$(command -v cudalint); PATH= $program validate --cuda-path none"),
                "needs nvcc");
  expectOneLine(scratch.shell("CUDA_VISIBLE_DEVICES= cudalint validate"), hasNvcc() ? "--compile-only" : "needs nvcc");
  expectOneLine(scratch.shell("cudalint --compile-only"), "an option of `cudalint validate`");
}

TEST(ValidateCommand, RefusesOptionsThatDoNotGoWithRun) {
  const Scratch scratch;
  expectOneLine(scratch.shell("cudalint --run ./app"), "an option of `cudalint validate`");
  expectOneLine(scratch.shell("cudalint validate --run ' '"), "needs a command");
  expectOneLine(scratch.shell("cudalint validate --run ./app --compile-only"), "cannot go with");
  expectOneLine(scratch.shell("cudalint validate --run ./app --shard 1/2"), "cannot go with --shard");
  expectOneLine(scratch.shell("cudalint validate --save-launches a.yaml"), "go with --run");
  expectOneLine(scratch.shell("cudalint validate --run ./app --save-launches none/a.yaml"), "no folder 'none'");
}

TEST(ValidateCommand, RefusesABadSpec) {
  const Scratch scratch;
  const auto run = [&](const std::string &spec) {
    scratch.write("spec.yaml", spec);
    return scratch.shell("cudalint validate --spec spec.yaml");
  };
  expectOneLine(scratch.shell("cudalint validate --spec none.yaml"), "cannot read 'none.yaml'");
  expectOneLine(run(""), "it is empty");
  expectOneLine(run("# nothing"), "spec.yaml: ");
  expectOneLine(run("- [1"), "spec.yaml: line 1");
  expectOneLine(run("version: 2\nkernels: []"), "reads version 1");
  expectOneLine(run("version: 1\nkernels:\n- {name: k, gird: 4}"), "line 3: unknown key 'gird'");
  expectOneLine(run("version: 1\nkernels:\n- {name: k, grid: 4x0}"), "such as 256 or 32x8");
  expectOneLine(run("version: 1\nkernels:\n- {name: k, block: 64x64}"), "at most 1024 threads");
  expectOneLine(run("version: 1\nkernels:\n- {name: k, arguments: [{name: a, min: 2}]}"), "min and max");
  expectOneLine(run("version: 1\nkernels:\n- {name: k, arguments: [{name: a, file: gone.bin}]}"), "gone.bin");
}

struct CompileOnly : testing::Test {
  void SetUp() override {
    if (!hasNvcc())
      GTEST_SKIP() << "needs nvcc";
  }
};

TEST_F(CompileOnly, BuildsAFixInAHeaderAndLeavesTheSourcesAlone) {
  const Scratch scratch;
  const std::string header = "#pragma once\nnamespace {\n" + launchedTranspose(64) + "\n}\n";
  scratch.write("$(touch a), b/kernels.cuh", header);
  scratch.write("src/`touch b`.cu",
                "#include <kernels.cuh>\nstatic_assert(sizeof(WORDS) == 12);\nvoid go() { run(); }\n");
  const CommandResult result = scratch.shell(
      R"(cudalint validate --compile-only --format json -I '$(touch a), b' '-DWORDS="$(touch c);"' --fail-on never)");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, HasSubstr("both versions compile")) << result.err;
  EXPECT_EQ(scratch.read("$(touch a), b/kernels.cuh"), header);
  EXPECT_EQ(scratch.shell("find . -type f | wc -l").out, "2\n");
}

TEST_F(CompileOnly, TellsBuiltFromNotBuiltAndGivesAdvice) {
  const Scratch scratch;
  scratch.write("good.cu", launchedTranspose(64));
  scratch.write("bad.cu", "#include <gone.h>\n" + launchedTranspose(64));
  const CommandResult result = scratch.shell("cudalint validate --compile-only --fail-on never --require-built");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("1 built, 1 not built"));
  EXPECT_THAT(result.out, HasSubstr("pass the header's folder with -I"));
  EXPECT_EQ(scratch.shell("cudalint validate good.cu --compile-only --fail-on never --require-built").status, 0);
}

TEST_F(CompileOnly, ConfirmsALocalArrayByItsStackFrame) {
  const Scratch scratch;
  scratch.write("a.cu", readFile(inputPath("../validation-kernels/octants.cu")));
  EXPECT_THAT(scratch.shell("cudalint validate --compile-only").out, HasSubstr("gpu:  confirmed"));
}

TEST_F(CompileOnly, LeavesKernelsInStringsUnvalidated) {
  const Scratch scratch;
  scratch.write("a.cu", "auto source = R\"(" + launchedTranspose(64) + ")\";\n");
  EXPECT_THAT(scratch.shell("cudalint validate --compile-only").out, HasSubstr("the kernel is in a string"));
}

TEST_F(CompileOnly, LinksDeviceCodeOfOtherFilesWithTheUsersOptions) {
  const Scratch scratch;
  std::string source = launchedTranspose(64);
  source.replace(source.find("= tile[threadIdx.x][row]"), 2, "= scale(2) * ");
  scratch.write("a.cu",
                "__device__ float scale(float), gone();\n__global__ void other(float *p) { *p = gone(); }" + source);
  scratch.write("b.cu", "__device__ float scale(float x) { return 3 * x; }\n");
  const std::string command = "cudalint validate --compile-only --fail-on never -- -rdc=true ";
  EXPECT_THAT(scratch.shell(command + "-fmad=false -Xptxas '-O2 -dlcm=cg'").out, HasSubstr("both versions compile"));
  EXPECT_THAT(scratch.shell(command + "-Xptxas -no-such-option").out, HasSubstr("no-such-option"));
  EXPECT_THAT(scratch.shell(command + "-Xptxas '$(id>x)'").out, HasSubstr("would hand to a shell"));
  EXPECT_EQ(scratch.shell("ls").out, "a.cu\nb.cu\n");
}

TEST_F(CompileOnly, FindsThePyTorchThatPythonWouldImport) {
  const Scratch scratch;
  scratch.write("../site/torch/__init__.py", "raise SystemExit('it was imported')\n");
  scratch.write("../site/torch/include/torch/extension.h", "#ifndef TORCH_API_INCLUDE_EXTENSION_H\n#error\n#endif\n");
  scratch.write("a.cu", "#include <torch/extension.h>\n" + launchedTranspose(64));
  EXPECT_THAT(scratch.shell("PYTHONPATH=$PWD/../site cudalint validate --compile-only").out,
              HasSubstr("both versions compile"));
}

TEST_F(CompileOnly, RefusesASpecForAKernelThatIsNotThere) {
  const Scratch scratch;
  scratch.write("a.cu", launchedTranspose(64));
  scratch.write("spec.yaml", "version: 1\nkernels: [{name: transposed}]");
  expectOneLine(scratch.shell("cudalint validate --compile-only --spec spec.yaml"), "is named 'transposed'");
}

TEST_F(CompileOnly, EveryKindOfChangeBuilds) {
  const Scratch scratch;
  scratch.write("k.cu", "__global__ void k(const float4 *in, float *out) { __shared__ float s[1024];\n"
                        "s[threadIdx.x * 32] = __ldg(in + threadIdx.x * 8).x; __syncthreads();\nout[threadIdx.x] =\n"
                        "  s[992 - threadIdx.x * 32]; }\n");
  const std::string file = scratch.path("k.cu");
  const Nvcc nvcc{findTool("nvcc", llvm::cantFail(findEnvironment("")).toolkit)};
  BuildRequest request{.unit = file, .files = {{file, readFile(file)}}};
  const auto code = [&] {
    EXPECT_EQ(toString(nvcc.build(request, scratch.path("build"))), "");
    return llvm::cantFail(Cubin::read(cubinIn(scratch.path("build/" + request.key())))).codeOf("_Z1kPK6float4Pf");
  };
  std::set<std::string> versions{code()};
  using Kind = PtxChange::Kind;
  for (const PtxChange &change :
       {PtxChange{Kind::Conflicts, {{file, 4}}}, PtxChange{Kind::Conflicts, {}, {{file, 2}}},
        PtxChange{Kind::Scattering, {{file, 2}}}, PtxChange{Kind::SharedStores, {}, {{file, 2}}},
        PtxChange{Kind::SharedTrip, {{file, 4}}, {{file, 2}}}, PtxChange{Kind::Faults, {{file, 2}}, {{file, 2}}},
        PtxChange{Kind::Pauses, {{file, 4}}}, PtxChange{Kind::Pauses, {{file, 2}}, {{file, 2}, {file, 3}}}}) {
    request.change = change;
    EXPECT_TRUE(versions.insert(code()).second);
  }
  request.change = {Kind::Conflicts, {{file, 1}}};
  EXPECT_THAT(toString(nvcc.build(request, scratch.path("build"))), HasSubstr("cannot be changed"));
}

TEST_F(CompileOnly, ACallThroughAPointerNeedsAFunctionThatFits) {
  const Scratch scratch;
  const std::string kernel = "__device__ float twice(float x) { return 2 * x; }\n"
                             "__device__ double half(double x) { return x / 2; }\n"
                             "__device__ double (*other)(double) = half;\n"
                             "// cudalint: block(32)\n"
                             "__global__ void k(float *out, float (*apply)(float)) { __shared__ float s[1024];\n"
                             "  s[threadIdx.x * 32] = out[threadIdx.x]; __syncthreads();\n"
                             "  out[threadIdx.x] = apply(s[992 - threadIdx.x * 32]); }\n";
  const std::string command = "cudalint validate --compile-only --checks bank-conflict";
  scratch.write("a.cu", kernel);
  EXPECT_THAT(scratch.shell(command).err, HasSubstr("no __device__ variable holds one that fits"));
  scratch.write("a.cu", kernel + "__device__ float (*table[])(float) = {twice, twice};\n");
  EXPECT_THAT(scratch.shell(command).err, HasSubstr(" built, 0 not built"));
}

TEST_F(CompileOnly, EmitsAKernelThatNothingLaunches) {
  Bench bench("// cudalint: block(32, 8)\ntemplate <typename T> static " + std::string(kTranspose).substr(1));
  bench.options.validation.compilesOnly = true;
  bench.plantFix("[32][32]", "[32][33]");
  EXPECT_THAT(bench.validate().reason, HasSubstr("both versions compile"));
}

TEST_F(CompileOnly, NamesTheErrorInTheUsersFile) {
  Bench bench(launchedTranspose(64));
  bench.options.validation.compilesOnly = true;
  bench.plantFix("[32][32]", "[32][oops]");
  EXPECT_THAT(bench.validate().reason,
              HasSubstr("cannot compile the fixed file: " + bench.scratch.path("kernel.cu(3)")));
}

} // namespace
} // namespace cudalint::test
