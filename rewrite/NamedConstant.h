// Finds where a macro, a constant or a template's parameter gets its value, so that a fix can change it there.
#pragma once

#include "rewrite/KernelSyntax.h"

namespace cudalint {

struct NamedConstant {
  std::string name;
  const clang::VarDecl *variable = nullptr;
  bool isTemplateParameter = false;
  /// Where its value is written, in the user's files. A template's parameter has one for each use of the instantiation.
  std::vector<const clang::IntegerLiteral *> literals;
};

/// Nothing unless the expression is one name, whose value is written as a plain number.
std::optional<NamedConstant> namedConstantIn(const KernelSyntax &syntax, const clang::Expr &expression);

/// Whether its name, where it may mean this variable or constant, stands only in its definition and in the `places`.
/// Inactive code and types count too.
bool isNamedOnlyAt(const KernelSyntax &syntax, const clang::VarDecl &variable,
                   llvm::ArrayRef<clang::SourceRange> places);
bool isNamedOnlyAt(const KernelSyntax &syntax, const NamedConstant &constant,
                   llvm::ArrayRef<clang::SourceRange> places);

} // namespace cudalint
