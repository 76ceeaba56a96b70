// The bit arithmetic that the simulator and the host interpreter share.
#pragma once

#include <cstdint>

namespace cudalint {

constexpr uint64_t signExtend(uint64_t bits, unsigned width) {
  return static_cast<uint64_t>(static_cast<int64_t>(bits << (64 - width)) >> (64 - width));
}
constexpr uint64_t zeroExtend(uint64_t bits, unsigned width) { return bits << (64 - width) >> (64 - width); }

/// A hash that stands for the unknown result of `a` and `b`. Its top bits are 010, so it is far from small numbers.
constexpr uint64_t unknownFrom(uint64_t a, uint64_t b) {
  uint64_t hash = (a ^ (a >> 29) ^ 0x2545F4914F6CDD1DULL) * 0x9E3779B97F4A7C15ULL + b;
  hash = (hash ^ (hash >> 32)) * 0xD6E8FEB86659FD93ULL;
  hash ^= hash >> 32;
  return (hash >> 3) | (uint64_t{1} << 62);
}

} // namespace cudalint
