// `validate --run` with its real observer and nvcc, and a stand-in for the driver on which nothing can be replayed.
#include "frontend/Environment.h"
#include "tests/support/Kernels.h"
#include "tests/validation/Bench.h"
#include "validation/run/Observe.h"

#include <gmock/gmock.h>

namespace cudalint::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string kernel(const std::string &name, const std::string &pitch = "32") {
  std::string text = columnRead(name, pitch);
  return text.insert(text.find(')'), ", int n");
}

struct RunCommand : testing::Test, Scratch {
  void SetUp() override {
    if (!hasNvcc() || llvm::errorToBool(Observation().findLibraries(environment)))
      GTEST_SKIP() << "needs nvcc and CUPTI";
    shell("mkdir ../tmp");
  }

  void buildProgram(const std::string &source) const {
    write("../program.cu", source);
    ASSERT_EQ(
        shell("'" + environment.toolkit + "/bin/nvcc' -cubin -arch=sm_90 -o ../program.cubin ../program.cu").status, 0);
  }
  CommandResult validate(const std::string &command, const std::string &options = "") const {
    return shell("TMPDIR=$PWD/../tmp LD_LIBRARY_PATH='" CUDALINT_BINARY_DIR
                 "/fake-cuda' cudalint validate --format json "
                 "--no-counters " +
                 options + " --run '" + command + "'");
  }
  static std::string program(const std::string &launches) { return "fake_program ../program.cubin " + launches; }

  /// By "file kernel".
  static std::map<std::string, std::string> reasonsIn(const CommandResult &result) {
    std::map<std::string, std::string> reasons;
    for (const llvm::json::Object report = result.json();
         const llvm::json::Value &each : *report.getArray("findings")) {
      const llvm::json::Object &finding = *each.getAsObject();
      reasons[(*finding.getString("file") + " " + *finding.getString("kernel")).str()] =
          finding.getObject("validation")->getString("reason").value_or("");
    }
    return reasons;
  }
  static std::vector<std::string> timesIn(const CommandResult &result) {
    std::vector<std::string> times;
    const llvm::json::Object report = result.json();
    for (const llvm::json::Value &each : *report.getObject("run")->getArray("kernels")) {
      const llvm::json::Object &kernel = *each.getAsObject();
      times.push_back(llvm::formatv("{0} {1} {2}x {3:f0}", *kernel.getString("file"), *kernel.getString("name"),
                                    *kernel.getInteger("calls"), *kernel.getNumber("gpu_us")));
    }
    return times;
  }

  const Environment environment = llvm::cantFail(findEnvironment(""));
};

constexpr const char *kReplayed = "cannot place the captured memory";

TEST_F(RunCommand, GivesEachRefusalItsReason) {
  const std::string same = kernel("a") + kernel("b") + kernel("c") + kernel("d");
  write("a.cu", same + kernel("e") + columnRead("f"));
  buildProgram(same + kernel("e", "33") + kernel("f"));
  const CommandResult result =
      validate(program("launch _Z1aPfi 1 0 10 launch _Z1aPfi 1 0 20 graph _Z1cPfi 1 0 50 launch _Z1dPfi 9 0 5 "
                       "launch _Z1ePfi 1 0 5 launch _Z1fPfi 1 0 5 launch _Z7libraryPfi 1 0 905"),
               "--capture-limit 8");
  auto reasons = reasonsIn(result);
  EXPECT_THAT(reasons["a.cu a"], HasSubstr(kReplayed));
  EXPECT_EQ(reasons["a.cu b"], "the program never ran this kernel");
  EXPECT_THAT(reasons["a.cu c"], HasSubstr("only inside a CUDA graph"));
  EXPECT_THAT(reasons["a.cu d"], HasSubstr("does not fit: it reaches at least 9 MB"));
  EXPECT_THAT(reasons["a.cu e"], HasSubstr("other source, or with other flags: its kernel has 128 bytes more"));
  EXPECT_THAT(reasons["a.cu f"], HasSubstr("other source, or with other flags: its kernel takes other parameters"));
  EXPECT_THAT(timesIn(result), ElementsAre("a.cu c 1x 50", "a.cu a 2x 30", "a.cu d 1x 5"));
  EXPECT_THAT(result.err, HasSubstr("the program's own output"));
  EXPECT_THAT(result.err, HasSubstr("the program made 7 kernel calls, for 1.00 ms of GPU time\n"));
  EXPECT_EQ(result.status, 1);
}

TEST_F(RunCommand, MatchesLaunchesToTheRightFileAndInstantiation) {
  const std::string own = "namespace ns { template <int N> " + kernel("t", "N") +
                          "template __global__ void t<32>(float *, int);\n"
                          "template __global__ void t<64>(float *, int); }\n" +
                          kernel("k");
  write("one/a.cu", own);
  std::string other = kernel("k");
  write("two/a.cu", other.replace(other.find("out[0]"), 6, "out[n]"));
  buildProgram(own);
  const CommandResult result = validate(program("launch _Z1kPfi 1 0 30 launch _ZN2ns1tILi64EEEvPfi 1 0 10 ") + "&& " +
                                        program("launch _Z1kPfi 1 0 30 launch _ZN3lib1kEPfi 1 0 500"));
  auto reasons = reasonsIn(result);
  EXPECT_THAT(reasons["one/a.cu k"], HasSubstr(kReplayed));
  EXPECT_THAT(reasons["one/a.cu t"], HasSubstr(kReplayed));
  EXPECT_THAT(reasons["two/a.cu k"], HasSubstr("another file's kernel of this name"));
  EXPECT_THAT(timesIn(result), ElementsAre("one/a.cu k 2x 60", "one/a.cu t 1x 10"));
}

TEST_F(RunCommand, KeepsWhatAFailingProgramShowedAndLeavesNoCapturedData) {
  write("a.cu", kernel("a"));
  buildProgram(kernel("a"));
  const CommandResult result = validate(program("launch _Z1aPfi 1 0 10") +
                                            "; ls -ld $CUDALINT_OBSERVER_FOLDER; ls $CUDALINT_OBSERVER_FOLDER; exit 3",
                                        "--keep ../kept");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err,
              testing::AllOf(HasSubstr("failed with status 3"), HasSubstr("drwx------"), HasSubstr(".memory")));
  EXPECT_THAT(timesIn(result), ElementsAre("a.cu a 1x 10"));
  // One trial asks which GPU there is, and the replay gets four processes to find its addresses free in.
  EXPECT_EQ(shell("ls ../kept/*/trial*.result | wc -l").out, "5\n");
  EXPECT_EQ(shell("ls ../tmp; find .. -name '*.memory'").out, "");

  validate(program("launch _Z1aPfi 1 0 10") + "; kill -KILL $PPID");
  EXPECT_EQ(shell("for try in $(seq 100); do [ -z \"$(ls ../tmp)\" ] || sleep 0.1; done; ls ../tmp").out, "");
  EXPECT_THAT(reasonsIn(validate("./missing"))["a.cu a"], HasSubstr("any other CUDA call, and ended with status 127"));
}

TEST_F(RunCommand, SavesLaunchesThatGiveTheSameFindingsWithoutAGpu) {
  const std::string source = "__global__ void k(float *out, int pitch) {\n  __shared__ float tile[32 * 40];\n"
                             "  tile[threadIdx.y * pitch + threadIdx.x] = out[0]; __syncthreads();\n"
                             "  out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x * pitch + threadIdx.y];\n}\n";
  write("src/a.cu", source);
  buildProgram(source);
  EXPECT_THAT(lint().findings(), testing::IsEmpty());
  write(".cudalint.yaml", "launches: launches.yaml\n");
  const CommandResult result = validate(program("launch _Z1kPfi 1 32 10"), "--save-launches launches.yaml");
  EXPECT_THAT(reasonsIn(result)["src/a.cu k"], HasSubstr(kReplayed));
  EXPECT_THAT(lint().findings(), ElementsAre("src/a.cu:4 bank-conflict"));

  const std::string saved = read("launches.yaml");
  validate("true", "--save-launches launches.yaml");
  EXPECT_EQ(read("launches.yaml"), saved);
  write("notes.txt", "Not launches.\n");
  EXPECT_THAT(validate("touch ran", "--save-launches notes.txt").err, HasSubstr("not a file of launches"));
  EXPECT_EQ(read("src/a.cu"), source);
  EXPECT_NE(shell("test -e ran").status, 0);
}

} // namespace
} // namespace cudalint::test
