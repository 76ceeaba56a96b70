// Runs cudalint on each folder of test inputs, and compares its findings with the `// expect:` markers, and its whole
// text and each kernel's status with the folder's expected.txt. CUDALINT_UPDATE_EXPECTED=1 rewrites those files.
#include "checks/Checks.h"
#include "core/Files.h"
#include "driver/workspace/FileSearch.h"
#include "frontend/Environment.h"
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

namespace cudalint::test {
namespace {

using llvm::StringRef;

/// "file:line check", with the ways of a bank conflict.
std::set<std::string> markersIn(const std::string &file, bool usesToolkit) {
  std::set<std::string> markers;
  const std::string text = readFile(file);
  if (!usesToolkit && StringRef(text).contains("// found only with the toolkit"))
    return {};
  unsigned number = 0;
  for (const StringRef line : llvm::split(text, '\n'))
    if (llvm::SmallVector<StringRef> match;
        ++number, llvm::Regex("// expect: ([a-z-]+( ways=[0-9]+)?)").match(line, &match))
      markers.insert(llvm::formatv("{0}:{1} {2}", llvm::sys::path::filename(file), number, match[1]));
  return markers;
}

/// The text report, and a line for each kernel.
std::string wordingOf(const std::string &text, const llvm::json::Object &report) {
  std::string wording = text;
  for (const llvm::json::Value &each : *report.getArray("kernels")) {
    const llvm::json::Object &kernel = *each.getAsObject();
    const StringRef reason = *kernel.getString("reason");
    wording +=
        llvm::formatv("{0}:{1}: {2}: {3}{4}{5}\n", *kernel.getString("file"), *kernel.getInteger("line"),
                      *kernel.getString("name"), *kernel.getString("status"), reason.empty() ? "" : ": ", reason);
  }
  return wording;
}

class MarkedInputs : public testing::TestWithParam<std::tuple<std::string, bool>> {};

TEST_P(MarkedInputs, GiveExactlyTheMarkedFindings) {
  const auto &[name, usesToolkit] = GetParam();
  if (usesToolkit && llvm::cantFail(findEnvironment("")).toolkit.empty())
    GTEST_SKIP() << "no CUDA toolkit";
  const std::string folder = realPathOf(inputPath(name));
  const Scratch scratch;
  const CommandResult result = scratch.shell(
      llvm::formatv("cd '{0}' && cudalint --format json --format text='{1}' --checks {2} {3}", folder,
                    scratch.path("text"), findCheck(name) ? name : "all", usesToolkit ? "" : "--cuda-path none"));
  std::set<std::string> expected;
  for (const std::string &file : findSources(folder, folder).files)
    expected.merge(markersIn(file, usesToolkit));
  std::set<std::string> found;
  const llvm::json::Object report = result.json();
  for (const llvm::json::Value &each : *report.getArray("findings")) {
    const llvm::json::Object &finding = *each.getAsObject();
    const StringRef check = *finding.getString("check");
    const std::string text = readFile(folder + "/" + finding.getString("file")->str());
    const StringRef only = StringRef(text).split("// checks: ").second.split('\n').first;
    if (*finding.getString("severity") == "note" && StringRef(text).contains("// notes: allowed"))
      continue;
    if (only.empty() ? findCheck(check)->isOnByDefault : only.contains(check))
      found.insert(llvm::formatv("{0}:{1} {2}{3}", *finding.getString("file"), *finding.getInteger("line"), check,
                                 finding.get("ways") ? " ways=" + std::to_string(*finding.getInteger("ways")) : ""));
  }
  EXPECT_THAT(found, testing::ContainerEq(expected));
  EXPECT_THAT(result.kernels(), testing::AllOf(testing::Not(testing::IsEmpty()),
                                               testing::Each(testing::Not(testing::EndsWith("skipped")))))
      << result.err;

  const std::string wording = wordingOf(scratch.read("text"), report);
  // A folder has a second file where the toolkit's headers give another result than the built-in ones.
  const std::string common = folder + "/expected.txt", ofToolkit = folder + "/expected-toolkit.txt";
  if (std::getenv("CUDALINT_UPDATE_EXPECTED") &&
      (!usesToolkit || wording != readFile(common) || llvm::sys::fs::exists(ofToolkit)))
    llvm::cantFail(writeWholeFile(usesToolkit ? ofToolkit : common, wording));
  EXPECT_EQ(wording, readFile(usesToolkit && llvm::sys::fs::exists(ofToolkit) ? ofToolkit : common));
}

std::vector<std::string> folders() {
  std::vector<std::string> names{"cases", "cost", "dialect"};
  for (const CheckInfo &check : allChecks())
    names.push_back(check.name.str());
  return names;
}

INSTANTIATE_TEST_SUITE_P(Folders, MarkedInputs, testing::Combine(testing::ValuesIn(folders()), testing::Bool()),
                         [](const auto &each) {
                           std::string name =
                               std::get<0>(each.param) + (std::get<1>(each.param) ? "_toolkit" : "_builtin");
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

} // namespace
} // namespace cudalint::test
