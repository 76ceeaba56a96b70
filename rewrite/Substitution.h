// Copies source text with some of its variables and thread indices replaced.
#pragma once

#include "rewrite/EditList.h"
#include "rewrite/KernelSyntax.h"

namespace cudalint {

class Substitution {
public:
  explicit Substitution(EditList &edits) : edits_(&edits) {}

  /// `text` must bind as tightly as a name does.
  void bind(const clang::VarDecl &variable, std::string text) { variables_[&variable] = std::move(text); }
  void bindThreadAxis(unsigned axis, std::string text) { axes_[axis] = std::move(text); }
  /// Binds each parameter of the callee to the call's argument.
  void bindArguments(const clang::CallExpr &call);
  bool binds(const clang::VarDecl &variable) const { return variables_.contains(&variable); }

  /// The text of `span`, in which `node` lies, with the replacements made.
  std::string apply(const clang::Stmt &node, const Span &span) const;
  std::string apply(const clang::Stmt &node) const { return apply(node, edits_->spanOf(node.getSourceRange())); }

private:
  EditList *edits_;
  llvm::DenseMap<const clang::VarDecl *, std::string> variables_;
  std::array<std::string, 3> axes_;
};

} // namespace cudalint
