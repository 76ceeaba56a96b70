// Rewrites a fill that one thread does by itself as a loop that all threads of the block share.
#pragma once

#include "rewrite/CountedLoop.h"
#include "rewrite/Substitution.h"

namespace cudalint {

/// The new loop makes the same passes, with counters of the same types. Where the source does not show that, or that
/// the passes store to different elements, it adds a condition to the edits.
class SharedLoop {
public:
  /// The loop runs over a thread index flattened from the first `dimensions` axes. Its lines after the first start
  /// with `indent`.
  SharedLoop(const KernelSyntax &syntax, EditList &edits, unsigned dimensions, std::string indent, std::string step);

  /// `fill` is a loop, a call of a helper that is one loop, or a `memcpy` or `memset`. Anything else is refused.
  std::string rewrite(const clang::Stmt &fill);

private:
  std::vector<CountedLoop> nestOf(const CountedLoop &outer) const;
  std::string rewriteLoop(const CountedLoop &outer, const Span &whole, const clang::CallExpr *call = nullptr);
  std::string stride(const CountedLoop &loop, const Span &whole);
  std::string flatten(llvm::ArrayRef<CountedLoop> nest, const Span &whole);
  /// The loop's body in braces, after `declarations`.
  std::string bodyWith(const std::string &declarations, const clang::Stmt &body, const Span &whole);
  std::string rewriteCall(const clang::CallExpr &call);
  std::string rewriteBulk(const clang::CallExpr &call, bool isCopy);
  std::string headerFor(const std::string &counter, const std::string &count) const;
  std::string freshName(llvm::StringRef wanted) const;
  std::string typeOf(const clang::VarDecl &counter);
  std::string countOf(const clang::Expr &count) const;
  std::string operand(const clang::Expr &expression) const;

  const KernelSyntax &syntax_;
  EditList &edits_;
  Substitution names_;
  std::string rank_, threads_, indent_, step_;
  const clang::Stmt *fill_ = nullptr;
};

} // namespace cudalint
