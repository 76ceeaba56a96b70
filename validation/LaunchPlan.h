// Everything that is needed to launch one kernel, as plain values.
#pragma once

#include "core/Launch.h"

namespace cudalint {

/// `Bits` is 16 bits of unknown meaning. Its random values are finite in every floating-point format.
enum class Scalar : uint8_t { I8, I16, I32, I64, F16, BF16, F32, F64, Bits, Pointer };

unsigned bytesOf(Scalar type);
const char *nameOf(Scalar type);
constexpr bool isInteger(Scalar type) { return type <= Scalar::I64; }
constexpr bool isReal(Scalar type) { return type >= Scalar::F16 && type <= Scalar::F64; }
/// The bytes of a number, in the low end of the result.
uint64_t encode(Scalar type, double value);
double decode(Scalar type, uint64_t bits);

struct Field {
  uint32_t offset = 0;
  Scalar type = Scalar::Bits;
};

struct BufferPlan {
  std::string name;
  std::string symbol; ///< For a `__device__` or `__constant__` variable; empty for memory that an argument points to.
  uint64_t bytes = 0;
  uint64_t lead = 0; ///< Bytes that the kernel uses before the pointer.
  uint32_t stride = 2;
  std::vector<Field> fields = {{}};   ///< Of each element of `stride` bytes.
  double leastReal = 0, mostReal = 1; ///< Random numbers lie above the first, up to the second.
  int64_t leastInteger = 0, mostInteger = 255;
  std::string file;              ///< Holds the contents, in place of random data.
  bool keepsInitializer = false; ///< A variable that starts as the source says.
  bool isRead = true;
  uint64_t fileOffset = 0;
  uint64_t address = 0;            ///< Where captured memory must lie, for the pointers into it to hold.
  std::optional<unsigned> pointee; ///< The buffer that its pointers lead into.
  uint64_t partBytes = 0;          ///< Of such a buffer, the distance from one pointer's target to the next's.
  uint64_t parts = 0;

  bool holdsPointers() const {
    return std::ranges::any_of(fields, [](const Field &field) { return field.type == Scalar::Pointer; });
  }
};

/// How a kernel reads a texture object, which is then made over random data.
struct TextureUse {
  unsigned dimensions = 1;
  bool holdsIntegers = false;
};

struct ArgumentPlan {
  std::string name; ///< Such as "rows" or "params.rows".
  unsigned parameter = 0;
  uint64_t offset = 0;
  Scalar type = Scalar::I32;
  uint64_t bits = 0;              ///< Integers are sign-extended.
  std::optional<unsigned> buffer; ///< What a pointer points to, unless it is null.
  std::string position;           ///< The name, but for a field by its offset, as in "params+8".
  std::optional<TextureUse> texture;
  int64_t start = 0; ///< Of a pointer, in bytes from the beginning of its buffer.
};

struct LaunchPlan {
  Dim3 grid, block;
  uint64_t sharedBytes = 0;
  std::vector<uint64_t> parameterBytes;
  std::vector<ArgumentPlan> arguments;
  std::vector<BufferPlan> buffers;
  double tolerance = 0;                        ///< A difference between the versions that is allowed from the start.
  std::string origin;                          ///< Where the values came from, for the report.
  std::vector<std::string> capturedParameters; ///< In hexadecimal. They hold what `arguments` leave out.
  bool isCooperative = false;
  std::optional<Dim3> cluster; ///< Where the launch sets it, and not the kernel.
  bool optsIn = true;          ///< To as much shared memory as it needs.

  /// Such as "grid 128x128, block 32x8, side=4096".
  std::string text() const;
  /// Such as "in 64 MB, out 64 MB".
  std::string sizesText() const;
};

std::string valueText(const ArgumentPlan &argument);

} // namespace cudalint
