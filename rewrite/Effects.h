// What a statement reads, writes and depends on, which decides whether a fix may move or share it.
#pragma once

#include "rewrite/KernelSyntax.h"

namespace cudalint {

struct Effects {
  using Variables = llvm::SmallSetVector<const clang::VarDecl *, 4>;

  Variables named; ///< Declared outside the statement, like the next two.
  Variables assigned;
  Variables storedThrough; ///< The arrays and pointers whose elements it stores to.
  unsigned threadAxes = 0; ///< A bit for each component of `threadIdx` that its values depend on; all three for a rank.
  bool variesByBlock = false;   ///< It depends on an argument, on memory or on the block's index.
  bool hasUnknownValue = false; ///< It uses a variable that is assigned in ways not followed.
  bool hasOpaqueCall = false;
  bool hasBarrier = false;
  bool hasJump = false; ///< A `return`, a `goto`, or a `break` out of it.

  /// Whether every thread of a block would compute the same.
  bool isUniform() const { return threadAxes == 0 && !hasUnknownValue && !hasOpaqueCall; }
  bool isPure() const { return assigned.empty() && storedThrough.empty() && !hasOpaqueCall && !hasBarrier && !hasJump; }
};

/// Follows unmodified variables to their initialisers, and calls into the user's functions.
Effects effectsOf(const KernelSyntax &syntax, const clang::Stmt *statement);

/// The component of `threadIdx` that the expression is, if it is one.
std::optional<unsigned> threadAxisIn(const clang::Expr &expression);

/// The array or pointer variable that an element or an address belongs to.
const clang::VarDecl *baseOf(const clang::Expr *expression);

/// Whether all threads that enter the function reach the statement together, as far as its text shows.
bool isReachedTogether(const KernelSyntax &syntax, const clang::Stmt &statement);

} // namespace cudalint
