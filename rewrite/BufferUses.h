// The ways in which a kernel's source uses a shared array, which decide how it may be rewritten.
#pragma once

#include "rewrite/KernelSyntax.h"

namespace cudalint {

struct ArrayUse {
  enum class Kind : uint8_t {
    Element,  ///< All subscripts are written, and only that element, or a vector that starts there, is touched.
    Pointer,  ///< A pointer to a row or an element may go on to other elements.
    Whole,    ///< The array is flattened, cast or passed on.
    Measured, ///< `sizeof` and its kin.
  };

  Kind kind = Kind::Whole;
  const clang::DeclRefExpr *name = nullptr;
  std::vector<const clang::ArraySubscriptExpr *> subscripts; ///< The first dimension's first.
  bool isDirect = false;  ///< The element is read or written as it is, with no address, reference or cast.
  uint64_t alignment = 1; ///< In bytes, of the widest type that it is read or written as.
  bool isLost = false;    ///< Its address goes where it cannot be followed, such as into assembly or a struct.
};

/// `buffer` may also be a pointer.
std::vector<ArrayUse> usesOfBuffer(const KernelSyntax &syntax, const clang::VarDecl &buffer);

/// The parameter or variable that takes the array, or a part of it, with the type of its rows. Null if none does.
const clang::VarDecl *rowReceiverOf(const KernelSyntax &syntax, const ArrayUse &use);

/// The element accesses of a flat array, and those through each pointer that is set from it or passed it. Empty if
/// some pointer goes where it cannot be followed.
std::vector<ArrayUse> usesThroughPointers(const KernelSyntax &syntax, const clang::VarDecl &buffer);

} // namespace cudalint
