// The engine by itself, on files that exist only in memory.
#include "driver/engine/Fixing.h"
#include "driver/engine/Lint.h"
#include "driver/engine/WorkerRunner.h"
#include "tests/support/Kernels.h"
#include "tests/support/Lowered.h"
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>

namespace cudalint::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Engine : public testing::Test, public Monitor {
protected:
  void begin(const llvm::Twine &activity) override { activities.push_back(activity.str()); }

  static std::vector<std::string> findingsOf(const Report &report) {
    std::vector<std::string> lines;
    lines.reserve(report.findings.size());
    for (const Finding &each : report.findings)
      lines.push_back(each.place.file + ":" + std::to_string(each.place.line) + " " + nameOf(each.severity));
    return lines;
  }

  const Environment environment = testEnvironment();
  InProcessRunner runner{environment, *this};
  Sources sources;
  std::vector<std::string> activities;
};

TEST_F(Engine, LintsAFolderWithItsHeadersAndConfigurationInMemory) {
  sources.replace("/unsaved/include/size.h", "#define PITCH 32\n");
  sources.replace("/unsaved/src/a.cu", "#include <size.h>\n" + columnRead("k", "PITCH") + launchOf());
  sources.replace("/unsaved/.cudalint.yaml", "severity: {bank-conflict: error}\n");
  const LintSettings settings{.paths = {"/unsaved"}};
  EXPECT_THAT(findingsOf(llvm::cantFail(lint(settings, sources, runner))), ElementsAre("/unsaved/src/a.cu:5 error"));

  WorkerRunner workers(environment, {.megabytes = 0}, /*usesCache=*/true);
  EXPECT_THAT(findingsOf(llvm::cantFail(lint(settings, sources, workers))), ElementsAre("/unsaved/src/a.cu:5 error"));
  sources.replace("/unsaved/include/size.h", "#define PITCH 33\n");
  EXPECT_THAT(llvm::cantFail(lint(settings, sources, workers)).findings, IsEmpty());
}

TEST_F(Engine, PrefersTheTextInMemoryToThatOnTheDisk) {
  const Scratch scratch;
  scratch.write("size.h", "#define PITCH 32\n");
  scratch.write("a.cu", columnRead("k", "33"));
  sources.replace(scratch.path("a.cu"), "#include \"size.h\"\n" + columnRead("k", "PITCH"));
  EXPECT_THAT(findingsOf(llvm::cantFail(lint({.paths = {scratch.path("a.cu")}}, sources, runner))),
              ElementsAre(scratch.path("a.cu:5 warning")));
}

TEST_F(Engine, FixesAFileInMemory) {
  sources.replace("/unsaved/a.cu", columnRead() + launchOf());
  const auto relint = [&] { return lint({.paths = {"/unsaved/a.cu"}}, sources, runner); };
  const Report fixed =
      llvm::cantFail(Fixer(sources).fix(llvm::cantFail(relint()), [](auto &) { return true; }, relint));
  EXPECT_THAT(fixed.findings, IsEmpty());
  EXPECT_THAT(sources.file("/unsaved/a.cu").text, HasSubstr("tile[32][32 + 1]"));
}

TEST_F(Engine, NamesEachStageAndItsKernel) {
  sources.replace("/unsaved/a.cu", "template <int N> " + columnRead("k", "N") + launchOf("k<32>"));
  llvm::cantFail(lint({.paths = {"/unsaved/a.cu"}}, sources, runner));
  EXPECT_THAT(activities, testing::IsSupersetOf({"parsing", "finding launches", "inlining and slicing kernel 'k<32>'",
                                                 "simulating kernel 'k<32>'", "looking for fixes to kernel 'k'",
                                                 "simulating kernel 'k<32>' to check a fix"}));
}

TEST_F(Engine, RefusesAPathThatIsNowhere) {
  EXPECT_THAT(toString(lint({.paths = {"/unsaved/a.cu"}}, sources, runner).takeError()),
              HasSubstr("cannot read '/unsaved/a.cu'"));
}

} // namespace
} // namespace cudalint::test
