#include "validation/Data.h"

#include <cmath>
#include <cstring>

namespace cudalint {
namespace {

/// SplitMix64: the standard engines are several times slower, and buffers reach gigabytes.
uint64_t nextRandom(uint64_t &state) {
  uint64_t bits = state += 0x9E3779B97F4A7C15ULL;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL;
  return bits ^ (bits >> 31);
}

uint64_t randomValue(const BufferPlan &buffer, Scalar type, uint64_t random) {
  if (isReal(type))
    return encode(type, buffer.leastReal +
                            (buffer.mostReal - buffer.leastReal) * static_cast<double>((random >> 11) + 1) * 0x1p-53);
  if (isInteger(type)) {
    const __uint128_t choices = __uint128_t{static_cast<uint64_t>(buffer.mostInteger) - buffer.leastInteger} + 1;
    return buffer.leastInteger + static_cast<uint64_t>(random * choices >> 64);
  }
  // From 1 to 2 as a half, and from 1/128 to 1 as a bfloat16 or as the top of a float.
  return type == Scalar::Bits ? 0x3C00 + random % 0x380 : 0;
}

template <typename Visit> void forEachField(const BufferPlan &buffer, size_t bytes, Visit visit) {
  for (size_t element = 0; element < bytes; element += buffer.stride)
    for (const Field &field : buffer.fields)
      if (const size_t at = element + field.offset; at < bytes)
        visit(field.type, at, std::min<size_t>(bytesOf(field.type), bytes - at));
}

uint64_t bitsAt(llvm::ArrayRef<char> bytes, size_t at, size_t size) {
  uint64_t bits = 0;
  std::memcpy(&bits, &bytes[at], size);
  return bits;
}

} // namespace

void fillRandomly(const BufferPlan &buffer, uint64_t seed, llvm::MutableArrayRef<char> bytes) {
  uint64_t state = nextRandom(seed);
  std::ranges::fill(bytes, 0);
  forEachField(buffer, bytes.size(), [&](Scalar type, size_t at, size_t size) {
    const uint64_t bits = randomValue(buffer, type, nextRandom(state));
    std::memcpy(&bytes[at], &bits, size);
  });
}

void Difference::add(const BufferPlan &buffer, uint64_t offset, llvm::ArrayRef<char> expected,
                     llvm::ArrayRef<char> actual) {
  if (std::isinf(deviation) || std::memcmp(expected.data(), actual.data(), expected.size()) == 0)
    return;
  if (!firstByte)
    firstByte = offset + (std::ranges::mismatch(expected, actual).in1 - expected.begin());
  double total = 0, count = 0;
  forEachField(buffer, expected.size(), [&](Scalar type, size_t at, size_t size) {
    if (const double value = decode(type, bitsAt(expected, at, size)); isReal(type) && std::isfinite(value)) {
      total += std::abs(value);
      ++count;
    }
  });
  forEachField(buffer, expected.size(), [&](Scalar type, size_t at, size_t size) {
    const uint64_t wanted = bitsAt(expected, at, size), got = bitsAt(actual, at, size);
    if (wanted == got)
      return;
    const double a = decode(type, wanted), b = decode(type, got);
    if (isReal(type) && (a == b || (std::isnan(a) && std::isnan(b))))
      return;
    const bool isMeasurable = isReal(type) && std::isfinite(a) && std::isfinite(b);
    deviation = std::max(deviation, isMeasurable ? std::abs(a - b) / std::max(std::abs(a), total / count) : HUGE_VAL);
  });
}

} // namespace cudalint
