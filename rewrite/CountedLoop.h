// Recognises the `for` loops whose passes can be told from their header.
#pragma once

#include "rewrite/KernelSyntax.h"

namespace cudalint {

/// `for (T i = a; i < b; i++)`, also with `<=`, `!=`, `+=` and a counter that is declared before the loop. Nothing but
/// the header changes the counter, and nothing in the loop changes a variable of its bound or its step.
struct CountedLoop {
  const clang::ForStmt *loop = nullptr;
  const clang::VarDecl *counter = nullptr;
  const clang::Expr *start = nullptr;
  const clang::BinaryOperator *test = nullptr;
  const clang::Expr *step = nullptr; ///< Null for `++`.

  const clang::Expr &bound() const { return *test->getRHS(); }
  bool declaresCounter() const { return isa<clang::DeclStmt>(loop->getInit()); }
};

std::optional<CountedLoop> countedLoopOf(const KernelSyntax &syntax, const clang::Stmt *statement);
/// The loop that gives a use of a variable its value.
std::optional<CountedLoop> loopCounting(const KernelSyntax &syntax, const clang::DeclRefExpr &use);
/// Whether each use of the variable gets its value from such a loop, so that what a loop leaves in it is never seen.
bool isOnlyACounter(const KernelSyntax &syntax, const clang::VarDecl &variable);

} // namespace cudalint
