#include "core/Cost.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <cmath>

namespace cudalint {
namespace {

// Those of an H100.
constexpr uint64_t kMultiprocessors = 132, kMostBlocks = 32, kMostWarps = 64, kRegisters = 65'536;
constexpr uint64_t kSharedBytes = 228 * 1024, kReservedSharedBytes = 1024;
constexpr double kInstructionsPerCycle = 4, kCyclesPerSector = 2, kCyclesToStartBlock = 130;
/// The units work side by side, but not perfectly: with 1 their times would add up, and with a large number only the
/// busiest would count.
constexpr double kOverlap = 2.5;

std::array<double, 4> cyclesOfUnits(const Work &work, unsigned residentBlocks) {
  return {work.instructions / kInstructionsPerCycle, work.wavefronts, work.sectors * kCyclesPerSector,
          work.latency / residentBlocks};
}

} // namespace

Work &Work::operator+=(const Work &other) {
  instructions += other.instructions;
  wavefronts += other.wavefronts;
  sectors += other.sectors;
  latency += other.latency;
  return *this;
}

Work Work::operator*(double factor) const {
  return {instructions * factor, wavefronts * factor, sectors * factor, latency * factor};
}

double Cost::cycles() const {
  double sum = std::pow(kCyclesToStartBlock, kOverlap);
  for (const double unit : cyclesOfUnits(work, residentBlocks))
    sum += std::pow(std::max(unit, 0.0), kOverlap);
  return std::pow(sum, 1 / kOverlap);
}

double Cost::shareOf(const Work &waste) const {
  Cost without = *this;
  without.work += waste * -1;
  return 1 - without.cycles() / cycles();
}

double Cost::largestShareOf(const Work &waste) const {
  const auto largestWith = [&](unsigned blocks) {
    return std::ranges::max(cyclesOfUnits(waste, blocks)) / Cost{work, blocks}.cycles();
  };
  return std::max({shareOf(waste), largestWith(residentBlocks), residentBlocks == 1 ? largestWith(kMostBlocks) : 0});
}

unsigned residentBlocksOf(Dim3 block, std::optional<Dim3> grid, uint64_t sharedBytes, unsigned registers) {
  const uint64_t warps = llvm::divideCeil(block.count(), kWarpSize);
  return std::max<uint64_t>(std::min({kMostBlocks, kMostWarps / warps, kRegisters / (warps * kWarpSize * registers),
                                      kSharedBytes / (sharedBytes + kReservedSharedBytes),
                                      grid ? llvm::divideCeil(grid->count(), kMultiprocessors) : kMostBlocks}),
                            1);
}

} // namespace cudalint
