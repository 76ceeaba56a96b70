// Rewrites a fill that one thread does by itself as a loop that all threads of the block share.
#pragma once

#include "rewrite/Substitution.h"

namespace cudalint {

class SharedLoop {
public:
  /// The loop runs over a thread index flattened from the first `dimensions` axes. Its lines after the first start
  /// with `indent`.
  SharedLoop(const KernelSyntax &syntax, EditList &edits, unsigned dimensions, std::string indent, std::string step);

  /// `fill` is a loop, a call of a helper that is one loop, or a `memcpy` or `memset`. Anything else is refused.
  std::string rewrite(const clang::Stmt &fill);

private:
  struct Counted {
    const clang::VarDecl *counter = nullptr;
    const clang::BinaryOperator *test = nullptr;
    const clang::Expr *stride = nullptr; ///< Null for `++`.
    const clang::ForStmt *loop = nullptr;
  };

  std::optional<Counted> counted(const clang::Stmt *statement) const;
  std::string rewriteLoop(const Counted &outer, const Span &whole);
  std::string flatten(llvm::ArrayRef<Counted> nest, const Span &whole);
  std::string rewriteCall(const clang::CallExpr &call);
  std::string rewriteBulk(const clang::CallExpr &call, bool isCopy);
  bool isElementwise(const clang::FunctionDecl &helper, const clang::ParmVarDecl *&count) const;
  std::string headerFor(const std::string &counter, const std::string &count) const;
  std::string operand(const clang::Expr &expression) const;

  const KernelSyntax &syntax_;
  EditList &edits_;
  Substitution names_;
  std::string rank_, threads_, indent_, step_;
  const clang::FunctionDecl *function_ = nullptr;
};

} // namespace cudalint
