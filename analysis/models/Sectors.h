// Counts the 32-byte sectors that each access to global memory moves, against those that it needs.
#pragma once

#include "analysis/models/Accesses.h"

namespace cudalint {

struct SectorUse {
  const Event *event = nullptr;
  unsigned sectors = 0, neededSectors = 0;
  unsigned lines = 0;
  bool isFilledByBlock = false;  ///< Other warps use most of the bytes that this one leaves.
  bool walksRow = false;         ///< A loop takes each thread on through many neighbouring elements.
  std::optional<int64_t> stride; ///< Bytes between neighbouring lanes, where the first eight are evenly spaced.
};

/// The worst request of each access, in the first block.
std::vector<SectorUse> findSectorUse(const Trace &trace);

} // namespace cudalint
