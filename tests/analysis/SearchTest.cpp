// Which launches and block shapes are simulated.
#include "analysis/search/BlockGuesser.h"
#include "analysis/search/LaunchChoice.h"
#include "tests/support/TestKernel.h"

#include <gmock/gmock.h>

namespace cudalint::test {
namespace {

using testing::ElementsAre;
using testing::SizeIs;

GuessedBlocks guessFor(const std::string &body, size_t most) {
  const TestKernel kernel(body, {});
  Simulations simulations(*kernel.prepared);
  return BlockGuesser(simulations, kernel.scenario.launch).guess(most);
}

TEST(BlockGuesser, PicksTheShapeThatFitsTheBuffers) {
  EXPECT_THAT(guessFor("__shared__ int s[128]; s[t] = in[t]; __syncthreads(); out[t] = s[127 - t];", 3).shapes,
              ElementsAre(Dim3{128}));
  EXPECT_THAT(
      guessFor("__shared__ int s[16][16]; s[threadIdx.y][t] = *in; __syncthreads(); *out = s[t][threadIdx.y];", 1)
          .shapes,
      ElementsAre(Dim3{16, 16}));
}

TEST(BlockGuesser, SaysWhenNoUsualShapeFits) {
  EXPECT_FALSE(guessFor("__shared__ int s[5]; s[t] = in[t]; __syncthreads(); out[t] = s[0];", 1).fit);
}

TEST(Simulations, DoNotRepeatTheTraceThatAGuessLeft) {
  const TestKernel kernel("__shared__ int s[256]; s[t] = in[t]; __syncthreads(); out[t] = s[255 - t];", {});
  Simulations simulations(*kernel.prepared);
  const Dim3 shape = BlockGuesser(simulations, kernel.scenario.launch).guess(1).shapes[0];
  const uint64_t effort = simulations.effort();
  EXPECT_EQ(simulations.run({{}, shape})->block, shape);
  EXPECT_EQ(simulations.effort(), effort);
  simulations.run({{}, shape});
  EXPECT_GT(simulations.effort(), effort);
}

TEST(LaunchChoice, GivesEachShapeOneLaunchBeforeAnyGetsTwo) {
  const TestKernel kernel("out[t] = n;");
  const std::vector<Launch> written{launchWith(1), launchWith(2), launchWith(3), launchWith(4, {128})};
  std::vector<int64_t> chosen;
  for (const Launch &launch : chooseLaunches(*kernel.prepared, {}, written, {}).launches)
    chosen.push_back(*launch.arguments[0].integer);
  EXPECT_THAT(chosen, ElementsAre(1, 4, 2));
}

TEST(LaunchChoice, FallsBackToOneLaunchThatIsNotKnown) {
  const TestKernel kernel("out[t] = n;");
  const LaunchChoice choice = chooseLaunches(*kernel.prepared, {}, {}, {.fallback = Dim3{96}});
  ASSERT_THAT(choice.launches, SizeIs(1));
  EXPECT_EQ(choice.launches[0].block, Dim3{96});
  EXPECT_FALSE(choice.isKnown);
}

} // namespace
} // namespace cudalint::test
