// Runs cudalint on each folder of test inputs, and compares its findings with the `// expect:` markers.
#include "checks/Checks.h"
#include "driver/workspace/Project.h"
#include "frontend/Environment.h"
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

namespace cudalint::test {
namespace {

using llvm::StringRef;

/// "file:line check", with the ways of a bank conflict.
std::set<std::string> markersIn(const std::string &file) {
  std::set<std::string> markers;
  const std::string text = readFile(file);
  unsigned number = 0;
  for (const StringRef line : llvm::split(text, '\n'))
    if (llvm::SmallVector<StringRef> match;
        ++number, llvm::Regex("// expect: ([a-z-]+( ways=[0-9]+)?)").match(line, &match))
      markers.insert(llvm::formatv("{0}:{1} {2}", file, number, match[1]));
  return markers;
}

class MarkedInputs : public testing::TestWithParam<std::tuple<std::string, bool>> {};

TEST_P(MarkedInputs, GiveExactlyTheMarkedFindings) {
  const auto &[name, usesToolkit] = GetParam();
  if (usesToolkit && llvm::cantFail(findEnvironment("")).toolkit.empty())
    GTEST_SKIP() << "no CUDA toolkit";
  const std::string folder = realPathOf(inputPath(name));
  const CommandResult result =
      Scratch().shell(llvm::formatv("cudalint '{0}' --format json --checks {1} {2}", folder,
                                    findCheck(name) ? name : "all", usesToolkit ? "" : "--cuda-path none"));
  std::set<std::string> expected;
  for (const std::string &file : sourceFilesIn(folder, folder))
    expected.merge(markersIn(file));
  std::set<std::string> found;
  const llvm::json::Object report = result.json();
  for (const llvm::json::Value &each : *report.getArray("findings")) {
    const llvm::json::Object &finding = *each.getAsObject();
    const StringRef check = *finding.getString("check");
    const std::string text = readFile(finding.getString("file")->str());
    const StringRef only = StringRef(text).split("// checks: ").second.split('\n').first;
    if (only.empty() ? findCheck(check)->isOnByDefault : only.contains(check))
      found.insert(llvm::formatv("{0}:{1} {2}{3}", *finding.getString("file"), *finding.getInteger("line"), check,
                                 finding.get("ways") ? " ways=" + std::to_string(*finding.getInteger("ways")) : ""));
  }
  EXPECT_THAT(found, testing::ContainerEq(expected));
  EXPECT_THAT(result.kernels(), testing::AllOf(testing::Not(testing::IsEmpty()),
                                               testing::Each(testing::Not(testing::EndsWith("skipped")))))
      << result.err;
}

std::vector<std::string> folders() {
  std::vector<std::string> names{"cases", "dialect"};
  for (const Check &check : allChecks())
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
