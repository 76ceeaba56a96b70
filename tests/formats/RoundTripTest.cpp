// The bank map agrees with the bank model, and a verdict survives its JSON.
#include "driver/report/formats/BankMap.h"
#include "driver/report/formats/VerdictReader.h"
#include "driver/report/formats/Verdicts.h"

#include <gmock/gmock.h>

#include <bit>
#include <random>

namespace cudalint {
namespace {

TEST(BankMap, HasARowForEachWavefrontAndACellForEachWord) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): a failure must be repeatable.
  for (unsigned trial = 0; trial < 2000; ++trial) {
    WarpRequest request{.width = 1U << trial % 5, .active = static_cast<uint32_t>(random())};
    for (int64_t &offset : request.offsets)
      offset = static_cast<int64_t>(random() % (trial + 1) * request.width);
    const BankCost cost = bankCostOf(request);
    const std::vector<Wavefront> map = bankMapOf({request, cost});
    ASSERT_EQ(map.size(), cost.wavefronts);
    ASSERT_EQ(std::ranges::count(map, false, &Wavefront::isExtra), cost.ideal);
    unsigned served = 0;
    for (const Wavefront &wavefront : map)
      for (const uint32_t lanes : wavefront.lanes)
        served += std::popcount(lanes);
    ASSERT_EQ(served, std::popcount(request.active) * std::max(request.width / kBankBytes, 1U));
  }
}

TEST(VerdictReader, ReadsAllThatIsWritten) {
  const Timing timing{3.5, 2.5, 1.4, 1.3, 1.5, 20, "grid 2", "cold"};
  Validation validation{Verdict::Slower, "why", "gpu", "inputs", "outputs", timing, timing, 7.5};
  validation.before = Resources{32, 4096, 0.5};
  validation.after = Resources{30, 4224, 0.75};
  validation.counts = {{"wavefronts", 32, 1, 32}, {"errors", 2}};
  validation.spec = "kernel:\n  grid: 2\n";
  const Validation read = readVerdict(verdictJson(validation));
  EXPECT_TRUE(verdictJson(read) == verdictJson(validation));
  EXPECT_EQ(verdictDetails(read), verdictDetails(validation));
}

} // namespace
} // namespace cudalint
