// Follows the addresses in a shared buffer to each number that is added to one by hand, and not by an array's type.
#pragma once

#include "rewrite/KernelSyntax.h"

namespace cudalint {

struct Offset {
  const clang::Expr *expression = nullptr; ///< Also the distance between rows that wmma is told.
  uint64_t unit = 1;                       ///< The bytes that 1 stands for.
  bool isLinear = false;                   ///< It is a subscript that counts from the buffer's start.
};

struct Offsets {
  std::vector<Offset> all;
  llvm::DenseSet<const clang::CallExpr *> calls; ///< Of the user's functions, that pass an address on.
};

/// It sees through casts, integers, variables and helpers, but not through structs.
Offsets offsetsInto(const KernelSyntax &syntax, const clang::VarDecl &buffer);

} // namespace cudalint
