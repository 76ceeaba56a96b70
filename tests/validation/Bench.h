// Lints files in a scratch folder within the test's own process, so that a test can change a finding before it is
// planned or validated.
#pragma once

#include "driver/cli/Options.h"
#include "driver/engine/Report.h"
#include "tests/support/Scratch.h"
#include "validation/Preparation.h"
#include "validation/Spec.h"

namespace cudalint::test {

bool hasNvcc();
bool hasGpu();

/// A 32-way conflict in `transpose`, with no launch.
constexpr const char *kTranspose = R"(
__global__ void transpose(const float *in, float *out, int side) {
  __shared__ float tile[32][32];
  const int x = blockIdx.x * 32, y = blockIdx.y * 32;
  for (int row = threadIdx.y; row < 32; row += 8)
    tile[row][threadIdx.x] = in[(y + row) * side + x + threadIdx.x];
  __syncthreads();
  for (int row = threadIdx.y; row < 32; row += 8)
    out[(x + row) * side + y + threadIdx.x] = tile[threadIdx.x][row];
}
)";

/// `kTranspose`, and a launch of it on a matrix of this side.
std::string launchedTranspose(unsigned side);

class Bench {
public:
  /// Saves `source` as kernel.cu, and lints the folder.
  explicit Bench(const std::string &source, const std::string &check = "all");

  /// For the first finding.
  Preparation prepare(const std::string &spec = "");
  /// Gives the first finding a fix that replaces some text.
  void plantFix(const std::string &from, const std::string &to);
  /// Validates every finding, and returns the first one's verdict.
  Validation validate();

  Scratch scratch;
  Options options;
  Report report;

private:
  Environment environment_;
  Sources sources_;
};

} // namespace cudalint::test
