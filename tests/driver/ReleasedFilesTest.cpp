// Files that the release with version 1 of each format read or wrote keep their meaning. Never edit those files.
#include "tests/support/Scratch.h"
#include "tests/validation/Bench.h"

#include <gmock/gmock.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint::test {
namespace {

using llvm::json::Value;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct ReleasedFiles : testing::Test, Scratch {
  ReleasedFiles() {
    shell("cp '" + inputPath("released/v1") + "'/* . && mv config.yaml .cudalint.yaml && git init -q");
  }
};

/// Adds the paths in `old` that `now` lacks, or at which it has another type. A list goes by its first item.
void findLostFields(const Value &old, const Value *now, const std::string &path, std::vector<std::string> &lost) {
  if (!now || now->kind() != old.kind())
    lost.push_back(path);
  else if (const llvm::json::Object *members = old.getAsObject())
    for (const auto &[key, member] : *members)
      findLostFields(member, now->getAsObject()->get(key), path + "." + key.str(), lost);
  else if (const llvm::json::Array *items = old.getAsArray(); items && !items->empty())
    findLostFields(items->front(), now->getAsArray()->empty() ? nullptr : &now->getAsArray()->front(), path + "[0]",
                   lost);
}

TEST_F(ReleasedFiles, TheConfigurationTheLaunchesAndNolintKeepTheirMeaning) {
  std::vector<std::string> found;
  for (const llvm::json::Object report = lint().json(); const Value &each : *report.getArray("findings")) {
    const llvm::json::Object &finding = *each.getAsObject();
    found.push_back(llvm::formatv("{0} {1} {2}", *finding.getString("file"), *finding.getInteger("ways"),
                                  *finding.getString("severity")));
  }
  EXPECT_THAT(found, ElementsAre("helper.cu 32 error", "pitch.cu 8 error", "transpose.cu 32 error"));
}

TEST_F(ReleasedFiles, TheBaselineStillHidesItsFindings) {
  const CommandResult result = lint("--baseline baseline.json");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("3 in the baseline"));
}

TEST_F(ReleasedFiles, TheJsonReportKeepsEveryField) {
  const Value now = lint("transpose.cu").json();
  std::vector<std::string> lost;
  findLostFields(llvm::cantFail(llvm::json::parse(read("report.json"))), &now, "report", lost);
  EXPECT_THAT(lost, IsEmpty());
}

TEST_F(ReleasedFiles, TheSpecIsUsed) {
  if (!hasNvcc())
    GTEST_SKIP() << "no nvcc";
  EXPECT_THAT(shell("cudalint validate --compile-only --spec spec.yaml --format json transpose.cu").out,
              HasSubstr("side=96"));
}

} // namespace
} // namespace cudalint::test
