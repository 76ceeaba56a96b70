// Copies source text with some of its variables and thread indices replaced.
#pragma once

#include "rewrite/EditList.h"
#include "rewrite/KernelSyntax.h"

namespace cudalint {

class Substitution {
public:
  Substitution(const KernelSyntax &syntax, EditList &edits) : syntax_(&syntax), edits_(&edits) {}

  /// `text` must bind as tightly as a name does.
  void bind(const clang::VarDecl &variable, std::string text) { variables_[&variable] = std::move(text); }
  void bindThreadAxis(unsigned axis, std::string text) { axes_[axis] = std::move(text); }
  /// Binds each parameter of the callee to the call's argument, so that `pasted`, a part of the callee, can stand in
  /// the place of the call. It refuses the edits if a name or a type could mean something else there.
  void bindArguments(const clang::CallExpr &call, const clang::Stmt &pasted);
  bool binds(const clang::VarDecl &variable) const { return variables_.contains(&variable); }

  /// `text`, which has the type `from`, converted to `to` where they differ. It refuses the edits if it cannot be.
  std::string converted(const std::string &text, clang::QualType from, clang::QualType to) const;

  /// The text of `span`, in which `node` lies, with the replacements made.
  std::string apply(const clang::Stmt &node, const Span &span) const;
  std::string apply(const clang::Stmt &node) const { return apply(node, edits_->spanOf(node.getSourceRange())); }

private:
  bool meansTheSame(const clang::CallExpr &call, const clang::Stmt &pasted) const;

  const KernelSyntax *syntax_;
  EditList *edits_;
  llvm::DenseMap<const clang::VarDecl *, std::string> variables_;
  std::array<std::string, 3> axes_;
};

} // namespace cudalint
