// What one warp's request costs in shared-memory wavefronts, by the rule measured on Hopper.
#pragma once

#include "core/Launch.h"

#include <array>
#include <cstdint>

namespace cudalint {

constexpr unsigned kBanks = 32;
constexpr unsigned kBankBytes = 4;

enum class RequestKind : uint8_t {
  Load,
  Store,
  Matrix, ///< `ldmatrix` and `stmatrix`: each active lane names one 16-byte row.
};

struct WarpRequest {
  RequestKind kind = RequestKind::Load;
  unsigned width = kBankBytes; ///< Bytes a lane: 1, 2, 4, 8 or 16.
  uint32_t active = 0;
  std::array<int64_t, kWarpSize> offsets{};

  bool isActive(unsigned lane) const { return (active >> lane & 1U) != 0; }
  auto operator<=>(const WarpRequest &) const = default;
};

struct BankCost {
  unsigned ways = 0; ///< The most distinct words on one bank in one phase.
  unsigned wavefronts = 0;
  unsigned ideal = 0;      ///< The phases that have an active lane.
  unsigned worstBank = 0;  ///< Where `ways` is reached.
  unsigned phaseLanes = 0; ///< The lanes that are served together.

  bool isConflict() const { return wavefronts > ideal; }
};

BankCost bankCostOf(const WarpRequest &request);

} // namespace cudalint
