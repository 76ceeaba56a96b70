// The ways to lay a shared buffer out differently, and the search for those with the fewest wavefronts.
#pragma once

#include "core/KernelFacts.h"

#include <llvm/ADT/ArrayRef.h>

namespace cudalint {

constexpr uint64_t kMaxStaticSharedBytes = 48 * 1024;

struct Layout {
  enum class Kind : uint8_t {
    PadRows,     ///< Each row is `padding` elements longer.
    SwizzleRows, ///< column ^ mix(row), in rows that are `padding` elements longer: 0, or minus an old padding.
    PadFlat,     ///< index + index / period * padding
    SwizzleFlat, ///< index ^ mix(index), for the last index
  };
  Kind kind = Kind::PadRows;
  int padding = 0;
  unsigned period = 0;
  /// mix(x) takes `bits` bits of x from `shift` up, and puts them at `position`.
  unsigned shift = 0, bits = 0, position = 0;

  bool isSwizzle() const { return kind == Kind::SwizzleRows || kind == Kind::SwizzleFlat; }
  /// A swizzle moves elements only within aligned groups of this many.
  uint64_t group() const { return uint64_t{1} << (position + bits); }
  int64_t move(const SharedDeclaration &buffer, int64_t offset) const;
  int64_t extraBytes(const SharedBuffer &buffer) const;
};

/// The buffer in one run of the kernel.
struct BufferInRun {
  const KernelFacts *run = nullptr;
  const SharedBuffer *buffer = nullptr;
};

/// The best layout of each kind that improves on the present one: by wavefronts, then instructions, then bytes.
/// `oldPadding` is the number that the declaration already adds to its rows.
std::vector<Layout> bestLayouts(llvm::ArrayRef<BufferInRun> buffers, int oldPadding, bool mayRemap);

} // namespace cudalint
