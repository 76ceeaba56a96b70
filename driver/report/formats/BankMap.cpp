#include "driver/report/formats/BankMap.h"

#include "driver/report/formats/Presentation.h"

#include <bit>

namespace cudalint {

std::vector<Wavefront> bankMapOf(const Conflict &conflict) {
  const WarpRequest &request = conflict.request;
  const unsigned phaseLanes = conflict.cost.phaseLanes;
  std::vector<Wavefront> map;
  for (unsigned first = 0; first < kWarpSize; first += phaseLanes) {
    const size_t start = map.size();
    std::array<std::vector<int64_t>, kBanks> queues;
    for (unsigned lane = first; lane < first + phaseLanes; ++lane)
      for (unsigned byte = 0; request.isActive(lane) && byte < request.width; byte += kBankBytes) {
        const int64_t word = (request.offsets[lane] + byte) >> 2;
        const unsigned bank = word & (kBanks - 1);
        const size_t depth = llvm::find(queues[bank], word) - queues[bank].begin();
        if (depth == queues[bank].size())
          queues[bank].push_back(word);
        if (start + depth == map.size())
          map.push_back({.isExtra = depth > 0});
        map[start + depth].lanes[bank] |= 1U << lane;
      }
  }
  return map;
}

std::string cellLabel(uint32_t lanes) {
  return std::to_string(std::countr_zero(lanes)) + (std::has_single_bit(lanes) ? "" : "+");
}

std::vector<std::pair<std::string, Conflict>> requestsToDraw(const Finding &finding) {
  std::vector<std::pair<std::string, Conflict>> requests;
  if (finding.conflict)
    requests.emplace_back("as written: " + counted(finding.conflict->cost.wavefronts, "wavefront"), *finding.conflict);
  if (finding.conflict && finding.fix && finding.fix->after)
    requests.emplace_back("with the fix: " + counted(finding.fix->after->cost.wavefronts, "wavefront"),
                          *finding.fix->after);
  return requests;
}

} // namespace cudalint
