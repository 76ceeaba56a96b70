#include "validation/LaunchPlan.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>

#include <array>
#include <bit>
#include <cmath>

namespace cudalint {
namespace {

using namespace llvm;

constexpr std::array<std::pair<const char *, unsigned>, 10> kScalars{{{"i8", 1},
                                                                      {"i16", 2},
                                                                      {"i32", 4},
                                                                      {"i64", 8},
                                                                      {"f16", 2},
                                                                      {"bf16", 2},
                                                                      {"f32", 4},
                                                                      {"f64", 8},
                                                                      {"bits", 2},
                                                                      {"pointer", 8}}};

/// Scaling by this turns the bits of a `half`, shifted into a `float`, into the same number.
constexpr float kHalfExponentGap = 0x1p112F;

uint64_t halfOf(float value) {
  const uint32_t bits = std::bit_cast<uint32_t>(std::min(std::abs(value), 65504.0F) / kHalfExponentGap);
  return (std::signbit(value) ? 0x8000 : 0) | bits >> 13;
}

} // namespace

unsigned bytesOf(Scalar type) { return kScalars[static_cast<size_t>(type)].second; }
const char *nameOf(Scalar type) { return kScalars[static_cast<size_t>(type)].first; }

uint64_t encode(Scalar type, double value) {
  switch (type) {
  case Scalar::F16: return halfOf(static_cast<float>(value));
  case Scalar::BF16: return std::bit_cast<uint32_t>(static_cast<float>(value)) >> 16;
  case Scalar::F32: return std::bit_cast<uint32_t>(static_cast<float>(value));
  case Scalar::F64: return std::bit_cast<uint64_t>(value);
  default: return static_cast<int64_t>(value);
  }
}

double decode(Scalar type, uint64_t bits) {
  switch (type) {
  case Scalar::F16: return APFloat(APFloat::IEEEhalf(), APInt(16, bits & 0xFFFF)).convertToDouble();
  case Scalar::BF16: return std::bit_cast<float>(static_cast<uint32_t>(bits << 16));
  case Scalar::F32: return std::bit_cast<float>(static_cast<uint32_t>(bits));
  case Scalar::F64: return std::bit_cast<double>(bits);
  default: return static_cast<double>(SignExtend64(bits, bytesOf(type) * 8));
  }
}

std::string valueText(const ArgumentPlan &argument) {
  if (!isReal(argument.type))
    return std::to_string(static_cast<int64_t>(argument.bits));
  std::string text;
  raw_string_ostream(text) << format("%g", decode(argument.type, argument.bits));
  return text;
}

std::string LaunchPlan::text() const {
  std::string text = formatv("grid {0}, block {1}", grid.text(), block.text());
  if (cluster)
    text += ", cluster " + cluster->text();
  if (sharedBytes)
    text += formatv(", {0} dynamic shared bytes", sharedBytes);
  for (const ArgumentPlan &argument : arguments)
    if (isInteger(argument.type) && !argument.texture)
      text += ", " + argument.name + "=" + valueText(argument);
  return text;
}

std::string LaunchPlan::sizesText() const {
  std::string text;
  for (const BufferPlan &buffer : buffers) {
    const auto bytes = static_cast<double>(buffer.bytes);
    text += (text.empty() ? "" : ", ") + buffer.name + " " +
            (bytes >= 0x1p20   ? formatv("{0:f1} MB", bytes / 0x1p20).str()
             : bytes >= 0x1p10 ? formatv("{0:f1} KB", bytes / 0x1p10).str()
                               : formatv("{0} bytes", buffer.bytes).str());
  }
  return text;
}

} // namespace cudalint
