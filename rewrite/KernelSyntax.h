// The statements of a kernel and of the user's functions that it calls, for fixes to find their way in.
#pragma once

#include "frontend/DeviceClosure.h"

#include <clang/AST/ExprCXX.h>

namespace cudalint {

class KernelSyntax {
public:
  /// Covers the instantiation of `definition` that has this name, or the first. All share their source positions.
  KernelSyntax(const TranslationUnit &unit, DeviceClosures &closures, const KernelDefinition &definition,
               llvm::StringRef instantiation);

  const TranslationUnit &unit() const { return unit_; }
  const clang::FunctionDecl &kernel() const { return *functions_[0]; }
  /// Every statement, each before those that it contains.
  llvm::ArrayRef<const clang::Stmt *> statements() const { return statements_; }

  /// Null for the body of a function.
  const clang::Stmt *parentOf(const clang::Stmt &statement) const { return parents_.lookup(&statement); }
  /// The nearest ancestor that is more than parentheses, an implicit conversion or a temporary.
  const clang::Stmt *userOf(const clang::Stmt &statement) const;
  /// The node itself or its nearest ancestor that is a statement of a block, or the body of an `if` or a loop.
  const clang::Stmt &statementOf(const clang::Stmt &node) const;
  const clang::FunctionDecl &functionOf(const clang::Stmt &statement) const;
  bool contains(const clang::Stmt &outer, const clang::Stmt &inner) const;

  /// The outermost expression that starts at the place, or has its operator there.
  const clang::Expr *expressionAt(const SourcePlace &place) const;
  const clang::VarDecl *sharedVariableAt(const SourcePlace &place) const;
  const clang::DeclStmt *declarationOf(const clang::VarDecl &variable) const { return declarations_.lookup(&variable); }
  std::vector<const clang::DeclRefExpr *> usesOf(const clang::ValueDecl &variable) const;
  /// Whether code that this instantiation does not hold, such as an inactive branch or another kernel, names it too.
  bool hasUnseenUses(const clang::VarDecl &variable) const;
  /// Whether anything is stored to it, or could be, after its initialisation.
  bool isModified(const clang::VarDecl &variable) const;
  /// `wanted`, with a number added if the function's file has that word already.
  std::string freshName(const clang::FunctionDecl &function, llvm::StringRef wanted, bool inWholeFile = false) const;

private:
  void add(const clang::Stmt *statement, const clang::Stmt *parent);

  const TranslationUnit &unit_;
  std::vector<const clang::FunctionDecl *> functions_;
  std::vector<const clang::VarDecl *> variables_;
  std::vector<const clang::Stmt *> statements_;
  llvm::DenseMap<const clang::Stmt *, const clang::Stmt *> parents_;
  llvm::DenseMap<const clang::VarDecl *, const clang::DeclStmt *> declarations_;
  llvm::DenseMap<const clang::ValueDecl *, std::vector<const clang::DeclRefExpr *>> uses_;
};

/// The variable that an expression is, once parentheses and implicit conversions are set aside.
const clang::VarDecl *variableIn(const clang::Expr *expression);
bool isBarrier(const clang::Stmt &statement);

} // namespace cudalint
