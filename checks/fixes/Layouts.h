// The ways to lay a shared buffer out differently, and the search for those with the fewest wavefronts.
#pragma once

#include "core/KernelFacts.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace cudalint {

struct Layout {
  enum class Kind : uint8_t {
    PadRows,     ///< Each row is `padding` elements longer.
    PadPitch,    ///< The same in a flat buffer, whose source multiplies by a pitch of `period` elements.
    Transpose,   ///< The last two subscripts change places. The first of them has `period` values.
    SwizzleRows, ///< column ^ mix(row), in rows that are `padding` elements longer: 0, or minus an old padding.
    PadFlat,     ///< index + index / period * padding
    SwizzleFlat, ///< index ^ mix(index), for the last index
  };
  Kind kind = Kind::PadRows;
  int padding = 0;
  unsigned period = 0;
  /// mix(x) takes `bits` bits of x from `shift` up, and puts them at `position`.
  unsigned shift = 0, bits = 0, position = 0;
  int64_t begin = 0, end = INT64_MAX; ///< The bytes that `PadPitch` concerns, where a buffer has several parts.
  /// The kernel's parameter that is its pitch, and that is made odd. `period` is then the value in one run.
  std::optional<unsigned> parameter;

  /// Whether it leaves the indices as simple as they are, with no new function.
  bool isPlain() const { return kind <= Kind::Transpose; }
  bool padsRows() const { return kind == Kind::PadRows || kind == Kind::PadPitch; }
  bool isSwizzle() const { return kind == Kind::SwizzleRows || kind == Kind::SwizzleFlat; }
  /// A swizzle moves elements only within aligned groups of this many.
  uint64_t group() const { return uint64_t{1} << (position + bits); }
  /// The elements that it moves as one, from a multiple of that number. Padded rows move a row at a time.
  uint64_t piece() const { return kind == Kind::PadFlat ? period : uint64_t{1} << position; }
  int64_t move(const SharedDeclaration &buffer, int64_t offset) const;
  int64_t extraBytes(const SharedDeclaration &buffer, uint64_t bytes) const;
  /// Whether each aligned piece of this many bytes stays whole and aligned.
  bool keepsAlignment(const SharedDeclaration &buffer, uint64_t bytes) const;
};

/// The buffer in one run of the kernel.
struct BufferInRun {
  const KernelFacts *run = nullptr;
  const SharedBuffer *buffer = nullptr;
  const SharedDeclaration *shape = nullptr; ///< With the element and the rows that the kernel sees.
};

/// What the source offers.
struct LayoutChoices {
  int oldPadding = 0;          ///< The number that the declaration already adds to its rows.
  std::vector<Layout> pitches; ///< Each `PadPitch` that can be written, with no padding yet.
};

/// The best allowed layout of each kind that costs less than the present one, the cheapest first.
std::vector<Layout> bestLayouts(llvm::ArrayRef<BufferInRun> buffers, const LayoutChoices &choices,
                                llvm::function_ref<bool(const Layout &)> isAllowed);

} // namespace cudalint
