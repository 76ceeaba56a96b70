#include "driver/engine/KernelHelpers.h"

#include <gtest/gtest.h>

#include <thread>
#include <unistd.h>

namespace cudalint::test {
namespace {

using namespace std::chrono_literals;

/// Asks until the kernel is there, or for ten seconds.
std::optional<LintedKernel> await(KernelHelpers &helpers, size_t index) {
  std::optional<LintedKernel> kernel;
  for (int tries = 0; tries < 1000 && !(kernel = helpers.take(index)); ++tries)
    std::this_thread::sleep_for(10ms);
  return kernel;
}

TEST(KernelHelpers, GiveOnlyKernelsThatAreFinishedAndHaveNoFinding) {
  KernelHelpers helpers(1, 5, [](size_t index) {
    if (index == 1)
      pause();
    LintedKernel kernel{{.name = std::to_string(index)}, {{"a.cu", 7}}};
    kernel.result.findings.resize(index == 3 ? 1 : 0);
    return kernel;
  });
  std::this_thread::sleep_for(50ms);
  EXPECT_FALSE(helpers.take(0));
  const std::optional<LintedKernel> third = await(helpers, 2);
  ASSERT_TRUE(third);
  EXPECT_EQ(third->result.name, "2");
  EXPECT_EQ(third->reached, (std::set<SourcePlace>{{"a.cu", 7}}));
  EXPECT_FALSE(helpers.take(1));
  EXPECT_FALSE(helpers.take(3));
  EXPECT_TRUE(helpers.take(4));
}

TEST(KernelHelpers, OutliveOneThatDies) {
  KernelHelpers helpers(2, 3,
                        [](size_t index) { return index == 2 ? (std::abort(), LintedKernel()) : LintedKernel(); });
  std::this_thread::sleep_for(50ms);
  EXPECT_FALSE(helpers.take(0));
  EXPECT_TRUE(await(helpers, 1));
  EXPECT_FALSE(helpers.take(2));
}

} // namespace
} // namespace cudalint::test
