#include "core/BankModel.h"

#include "core/Assert.h"

#include <algorithm>
#include <bit>

namespace cudalint {
namespace {

bool sharesAddressWithPartner(const WarpRequest &request, unsigned distance) {
  for (unsigned lane = 0; lane < kWarpSize; ++lane)
    if (request.isActive(lane) && request.isActive(lane ^ distance) &&
        request.offsets[lane] != request.offsets[lane ^ distance])
      return false;
  return true;
}

unsigned lanesPerPhase(const WarpRequest &request) {
  if (request.width <= kBankBytes)
    return kWarpSize;
  const bool pairsMerge = request.kind == RequestKind::Load &&
                          (sharesAddressWithPartner(request, 1) || sharesAddressWithPartner(request, 2));
  return kWarpSize * kBankBytes / request.width * (pairsMerge ? 2 : 1);
}

} // namespace

BankCost bankCostOf(const WarpRequest &request) {
  CUDALINT_ASSERT(std::has_single_bit(request.width) && request.width <= 16);
  BankCost cost;
  cost.phaseLanes = lanesPerPhase(request);
  const unsigned wordsPerLane = std::max(request.width / kBankBytes, 1U);
  for (unsigned first = 0; first < kWarpSize; first += cost.phaseLanes) {
    std::array<std::array<int64_t, kWarpSize>, kBanks> words; // NOLINT(*-member-init): `depth` says what is set.
    std::array<unsigned, kBanks> depth{};
    for (unsigned lane = first; lane < first + cost.phaseLanes; ++lane)
      for (unsigned part = 0; request.isActive(lane) && part < wordsPerLane; ++part) {
        const int64_t word = (request.offsets[lane] >> 2) + part;
        const unsigned bank = word & (kBanks - 1);
        auto *const end = words[bank].begin() + depth[bank];
        if (std::find(words[bank].begin(), end, word) == end)
          words[bank][depth[bank]++] = word;
      }
    const auto *const deepest = std::ranges::max_element(depth);
    cost.wavefronts += *deepest;
    cost.ideal += *deepest > 0 ? 1 : 0;
    if (*deepest > cost.ways) {
      cost.ways = *deepest;
      cost.worstBank = deepest - depth.begin();
    }
  }
  return cost;
}

} // namespace cudalint
