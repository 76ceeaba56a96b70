// Lays out one warp's request as the hardware serves it: which lanes each bank answers in each wavefront.
#pragma once

#include "core/Finding.h"

namespace cudalint {

struct Wavefront {
  std::array<uint32_t, kBanks> lanes{}; ///< A mask for each bank. Lanes that want one word share a cell.
  bool isExtra = false;                 ///< It is not the first of its phase, so a conflict caused it.
};

std::vector<Wavefront> bankMapOf(const Conflict &conflict);

/// A cell's first lane, with a plus where others share its word.
std::string cellLabel(uint32_t lanes);

/// A finding's request and, where its fix has one, the same request afterwards, each with a caption.
std::vector<std::pair<std::string, Conflict>> requestsToDraw(const Finding &finding);

} // namespace cudalint
