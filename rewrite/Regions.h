// The memory that an expression may stand for, going by the whole of a kernel's source.
#pragma once

#include "rewrite/KernelSyntax.h"

namespace cudalint {

/// A variable, or all the memory that a parameter of the kernel points to. With no variable, any memory.
struct Region {
  enum class Kind : uint8_t { Local, Shared, Constant, Global, Unknown };

  const clang::VarDecl *variable = nullptr;
  bool isPointee = false;

  Kind kind() const;
  auto operator<=>(const Region &) const = default;
};
using Regions = std::set<Region>;

/// The calls that lead to an expression, the outermost first. A helper's parameter stands for its argument in one of
/// these if there is one, and else for the arguments of all its calls.
using CallPath = llvm::ArrayRef<const clang::CallExpr *>;

/// Where an object is. Empty for a temporary.
Regions regionsOf(const KernelSyntax &syntax, const clang::Expr &object, CallPath calls = {});
/// Where a pointer leads.
Regions targetsOf(const KernelSyntax &syntax, const clang::Expr &pointer, CallPath calls = {});

/// Two of a kernel's pointers may overlap, unless one is `__restrict__`.
bool mayOverlap(const Regions &a, const Regions &b);

} // namespace cudalint
