// The harness itself, on a GPU. These are skipped where there is none.
#include "tests/validation/Bench.h"
#include "validation/Judge.h"
#include "validation/gpu/RunTrial.h"
#include "validation/tools/Nvcc.h"
#include "validation/tools/Programs.h"

#include <gmock/gmock.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace cudalint::test {
namespace {

using namespace llvm;
using testing::HasSubstr;

struct OnGpu : testing::Test {
  void SetUp() override {
    if (!hasGpu())
      GTEST_SKIP() << "needs a GPU and nvcc";
  }

  static Validation withPlantedFix(const std::string &from, const std::string &to) {
    Bench bench(launchedTranspose(1024));
    bench.options.validation.launchSeconds = 1;
    bench.plantFix(from, to);
    return bench.validate();
  }
};

/// Spins for 20 s, which is far past the limit, and still ends should nothing stop it.
constexpr const char *kHang = "for (long long end = clock64() + 40000000000; clock64() < end;) {}\n__syncthreads();";

TEST_F(OnGpu, KernelsDoNotDifferFromThemselves) {
  std::map<Verdict, unsigned> verdicts;
  // From a launch that is all overhead to one that is bound by memory.
  for (const unsigned side : {64, 512, 1024, 2048}) {
    Bench bench(launchedTranspose(side));
    const std::string file = bench.scratch.path("kernel.cu"), folder = bench.scratch.path("build");
    const Nvcc nvcc{findTool("nvcc", cantFail(findEnvironment("")).toolkit),
                    cantFail(Gpu::open())->device().architecture};
    const BuildRequest request{.unit = file, .files = {{file, readFile(file)}}};
    cantFail(nvcc.build(request, folder));
    const Version version{cubinIn(folder + "/" + request.key()), bench.report.findings.at(0).seenIn.symbol};
    const Trial trial{.before = version, .after = version, .plan = bench.prepare().plan};
    // Holds the context, whose making would take most of the time.
    const std::unique_ptr<Gpu> holder = cantFail(Gpu::open());
    holder->start(1);
    for (unsigned repeat = 0; repeat < 25; ++repeat)
      ++verdicts[judgeFix(runTrial(*cantFail(Gpu::open()), trial)).verdict];
  }
  for (const auto &[verdict, count] : verdicts)
    outs() << nameOf(verdict) << ": " << count << "\n";
  EXPECT_GE(verdicts[Verdict::NoGain], 98U);
}

TEST_F(OnGpu, AWrongFixDiffers) {
  const Validation validation = withPlantedFix("= tile[threadIdx.x][row]", "= tile[row][threadIdx.x]");
  EXPECT_EQ(validation.verdict, Verdict::FixDiffers);
  EXPECT_THAT(validation.reason, HasSubstr("'out' differs from byte 4"));
}

TEST_F(OnGpu, AFixThatWritesPastABufferDiffers) {
  EXPECT_THAT(withPlantedFix("__syncthreads();", "__syncthreads(); out[side * side] = 2;").reason,
              HasSubstr("writes outside 'out'"));
}

TEST_F(OnGpu, AFixThatFaultsOrHangsDiffers) {
  EXPECT_THAT(withPlantedFix("__syncthreads();", "out[1LL << 40] = 1;").reason,
              HasSubstr("with the fix, the kernel faults"));
  EXPECT_THAT(withPlantedFix("__syncthreads();", kHang).reason, HasSubstr("still running after 1 s"));
}

TEST_F(OnGpu, ASlowerFixIsSlower) {
  EXPECT_EQ(withPlantedFix("__syncthreads();", "__syncthreads(); __nanosleep(20000);").verdict, Verdict::Slower);
}

TEST_F(OnGpu, AFaultAndAHangCostOneVerdictEach) {
  const auto version = [](const std::string &space, const std::string &planted) {
    std::string text = launchedTranspose(2048);
    return "namespace " + space + " {" + text.insert(text.find("__syncthreads"), planted) + "}\n";
  };
  Bench bench(version("a", "if (in[0] > 0) __trap();") + version("b", kHang) + version("c", ""), "bank-conflict");
  bench.options.validation.launchSeconds = 1;
  ASSERT_EQ(bench.report.findings.size(), 3U);
  EXPECT_THAT(bench.validate().reason, HasSubstr("the original faults"));
  EXPECT_THAT(bench.report.findings[1].validation->reason, HasSubstr("the original is still running"));
  EXPECT_EQ(bench.report.findings[2].validation->verdict, Verdict::Confirmed);
}

TEST_F(OnGpu, FixAppliesOnlyWhatIsConfirmed) {
  const Scratch scratch;
  scratch.write("gains.cu", launchedTranspose(4096));
  // With a side of 0 it still conflicts, but every block stores to the same place, so the results prove nothing.
  const std::string racy =
      kTranspose + std::string("void run(float *a, float *b) { transpose<<<dim3(64, 64), dim3(32, 8)>>>(a, b, 0); }");
  scratch.write("races.cu", racy);
  const CommandResult result = scratch.shell("cudalint validate --fix --no-counters");
  EXPECT_NE(scratch.read("gains.cu"), launchedTranspose(4096)) << result.err;
  EXPECT_EQ(scratch.read("races.cu"), racy) << result.err;
}

/// Each file is fixed as `--fix --unsafe-fixes` leaves it, and that whole text is compared with the original.
TEST_F(OnGpu, FixedCasesKeepTheirResults) {
  unsigned files = 0, kernels = 0;
  std::error_code error;
  for (sys::fs::directory_iterator entry(inputPath("cases"), error), end; entry != end; entry.increment(error)) {
    const Scratch copy;
    const std::string original = readFile(entry->path());
    copy.write("kernel.cu", original);
    copy.shell("cudalint --fix --unsafe-fixes");
    if (copy.read("kernel.cu") == original)
      continue;
    Bench bench(original);
    // A kernel with a race has no results to keep.
    if (bench.report.count(Severity::Error))
      continue;
    std::set<std::string> seen;
    std::erase_if(bench.report.findings,
                  [&](const Finding &each) { return !each.fix || !seen.insert(each.seenIn.symbol).second; });
    for (Finding &finding : bench.report.findings)
      finding.fix->edits = {{bench.scratch.path("kernel.cu"), 0, original.size(), copy.read("kernel.cu")}};
    bench.options.validation.sanitizesFixes = true;
    bench.validate();
    for (const Finding &finding : bench.report.findings) {
      SCOPED_TRACE(entry->path() + ": " + finding.seenIn.kernel + ": " + finding.validation->reason);
      EXPECT_THAT(finding.validation->outputs, HasSubstr("identical bytes"));
      EXPECT_EQ(finding.validation->counts.size(), 2U);
      for (const Count &count : finding.validation->counts)
        EXPECT_EQ(count.after, 0) << count.name;
      ++kernels;
    }
    ++files;
  }
  outs() << files << " files, " << kernels << " kernels\n";
  EXPECT_GE(files, 10U);
}

/// Builds one of the test programs, and validates it on its own launches.
CommandResult runProgramOf(const Scratch &scratch, const std::string &name) {
  scratch.write(name, readFile(inputPath("programs/" + name)));
  return scratch.shell("'" + cantFail(findEnvironment("")).toolkit + "/bin/nvcc' -arch=native " + name +
                       " && ./a.out >../alone && cudalint validate --no-counters --run ./a.out");
}

TEST_F(OnGpu, AProgramsNestedPointersSurviveAndItsResultsStay) {
  const Scratch scratch;
  const CommandResult result = runProgramOf(scratch, "sparse.cu");
  EXPECT_THAT(result.out, testing::AllOf(HasSubstr("confirmed: saves"), HasSubstr("identical bytes in 36 buffers")));
  EXPECT_THAT(result.err, HasSubstr(StringRef(scratch.read("../alone")).split('\n').first.str()));
}

TEST_F(OnGpu, FindingsWithoutAFixAndSpecialLaunchesGetVerdicts) {
  const Scratch scratch;
  scratch.write("a.cu", readFile(inputPath("programs/special.cu")));
  const json::Object report = scratch.shell("cudalint validate --no-counters --format json").json();
  std::map<std::string, std::string> verdicts;
  for (const json::Value &each : *report.getArray("findings")) {
    const json::Object &validation = *each.getAsObject()->getObject("validation");
    verdicts[each.getAsObject()->getString("kernel")->str()] =
        validation.getString("verdict")->str() + (validation.get("bound") ? ", bounded" : "");
  }
  using testing::Pair;
  EXPECT_THAT(verdicts, testing::UnorderedElementsAre(
                            Pair("sampled", "confirmed"), Pair("together", "confirmed"), Pair("clustered", "confirmed"),
                            Pair("half_written", "confirmed"), Pair("hidden_column", "confirmed, bounded"),
                            Pair("odd_fill", "confirmed, bounded"), Pair("one_row_each", "confirmed, bounded")));
}

TEST_F(OnGpu, HiddenFaultsAreConfirmed) {
  const Scratch scratch;
  scratch.write("a.cu", readFile(inputPath("programs/faults.cu")));
  const CommandResult result = scratch.shell("cudalint validate --checks shared-out-of-bounds,shared-race,global-race");
  EXPECT_THAT(result.err, HasSubstr("verdicts: 7 confirmed\n")) << result.out;
}

TEST_F(OnGpu, FixingAProgramListsWhatWasAppliedAndKeepsTheOtherVerdicts) {
  const Scratch scratch;
  scratch.write("a.cu", readFile(inputPath("programs/special.cu")));
  const CommandResult result = scratch.shell(
      "nvcc -arch=native -o ../app a.cu && cudalint validate --no-counters --run ../app --fix --unsafe-fixes");
  EXPECT_THAT(result.err, testing::ContainsRegex("applied at a.cu:.*confirmed: saves.*\napplied at a.cu:"));
  EXPECT_THAT(result.out, HasSubstr("a fix could gain at most"));
  // Only the kernel with the texture is never launched.
  EXPECT_EQ(StringRef(result.out).count("never ran"), 1U) << result.out;
}

TEST_F(OnGpu, AnInterruptedRunReportsTheVerdictsSoFar) {
  const Scratch scratch;
  scratch.write("a.cu", readFile(inputPath("programs/special.cu")));
  const CommandResult result =
      scratch.shell("(cudalint validate --no-counters 2>log & "
                    "until grep -q '^.1/' log || ! kill -0 $!; do sleep 0.05; done; kill $!; wait $!)");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.out, testing::AllOf(HasSubstr("confirmed"), HasSubstr("the run was interrupted")));
}

TEST_F(OnGpu, AwkwardLaunchesGetAVerdictOrAReason) {
  const CommandResult result = runProgramOf(Scratch(), "awkward.cu");
  for (const char *words : {"with random data in the outputs", "'total' is equal within", "only inside a CUDA graph",
                            "never ran", "uses textures", "a launch of pitched in the program"})
    EXPECT_THAT(result.out, HasSubstr(words));
  EXPECT_THAT(result.err, HasSubstr("no error"));
}

} // namespace
} // namespace cudalint::test
