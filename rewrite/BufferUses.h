// The ways in which a kernel's source uses a shared array, which decide how it may be rewritten.
#pragma once

#include "rewrite/KernelSyntax.h"

namespace cudalint {

struct ArrayUse {
  enum class Kind : uint8_t {
    Element,  ///< All subscripts are written, and only that element, or a vector that starts there, is touched.
    Pointer,  ///< A pointer to a row or an element is kept or passed on.
    Whole,    ///< The array is flattened, cast or passed on.
    Measured, ///< `sizeof` and its kin.
  };
  Kind kind = Kind::Whole;
  const clang::DeclRefExpr *name = nullptr;
  std::vector<const clang::ArraySubscriptExpr *> subscripts; ///< The first dimension's first.
  bool isByAddress = false;                                  ///< The element's address is taken.
};

/// `buffer` may also be a pointer.
std::vector<ArrayUse> usesOfBuffer(const KernelSyntax &syntax, const clang::VarDecl &buffer);

/// The element accesses of a flat array, and those through each pointer that is set from it or passed it. Empty if
/// some pointer goes where it cannot be followed.
std::vector<ArrayUse> usesThroughPointers(const KernelSyntax &syntax, const clang::VarDecl &buffer);

} // namespace cudalint
