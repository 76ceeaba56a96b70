// The statements of a kernel instantiation and of the user's functions that it calls, for fixes to find their way in.
#pragma once

#include "frontend/DeviceClosure.h"
#include "rewrite/SourceWords.h"

#include <clang/AST/ExprCXX.h>

namespace cudalint {

class KernelSyntax {
public:
  KernelSyntax(const TranslationUnit &unit, const SourceWords &words, const Closure &closure);

  const TranslationUnit &unit() const { return unit_; }
  const SourceWords &words() const { return words_; }
  const clang::FunctionDecl &kernel() const { return *functions_[0]; }
  llvm::ArrayRef<const clang::FunctionDecl *> functions() const { return functions_; }
  /// Also those of libraries.
  llvm::ArrayRef<const clang::VarDecl *> sharedVariables() const { return sharedVariables_; }
  /// Whether it calls a function of the user's whose body, and so whose shared variables, are not among these.
  bool callsOtherFiles() const { return callsOtherFiles_; }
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

  /// The calls that name the function's definition.
  std::vector<const clang::CallExpr *> callsOf(const clang::FunctionDecl &function) const {
    return calls_.lookup(&function);
  }
  /// Whether a library or a function pointer may call it too.
  bool hasOtherCallers(const clang::FunctionDecl &function) const;

  /// The assignments and increments of the variable or of its fields.
  std::vector<const clang::Expr *> changesOf(const clang::VarDecl &variable) const;
  /// Whether it could also be changed in other ways, through a pointer or a reference.
  bool isExposed(const clang::VarDecl &variable) const;
  bool isModified(const clang::VarDecl &variable) const { return isExposed(variable) || !changesOf(variable).empty(); }

  /// How many of the function's parameters, template parameters and local declarations have the name, and how many
  /// namespaces that it opens do.
  unsigned countNamed(const clang::FunctionDecl &function, llvm::StringRef name) const;
  /// `wanted`, with a number added while that is a macro or one of `words`. With no `words`, while it is any word of
  /// the file or its headers.
  std::string freshName(llvm::StringRef wanted, llvm::ArrayRef<const Word *> words = {}) const;

private:
  void add(const clang::Stmt *statement, const clang::Stmt *parent);
  /// The use with its parentheses and the fields that it selects.
  const clang::Stmt &withFields(const clang::Stmt &use) const;

  const TranslationUnit &unit_;
  const SourceWords &words_;
  bool callsOtherFiles_;
  std::vector<const clang::FunctionDecl *> functions_;
  std::vector<const clang::VarDecl *> sharedVariables_;
  std::vector<const clang::Stmt *> statements_;
  llvm::DenseMap<const clang::Stmt *, const clang::Stmt *> parents_;
  llvm::DenseMap<const clang::VarDecl *, const clang::DeclStmt *> declarations_;
  llvm::DenseMap<const clang::ValueDecl *, std::vector<const clang::DeclRefExpr *>> uses_;
  llvm::DenseMap<const clang::FunctionDecl *, std::vector<const clang::CallExpr *>> calls_;
};

/// The variable that an expression is, once parentheses and implicit conversions are set aside.
const clang::VarDecl *variableIn(const clang::Expr *expression);
/// The component of a built-in variable such as `threadIdx` that the expression is, if it is one.
std::optional<unsigned> axisIn(const clang::Expr &expression, llvm::StringRef builtIn = "threadIdx");
/// The operand that an assignment, an increment or a decrement changes. Null for any other statement.
const clang::Expr *changedBy(const clang::Stmt &statement);
/// Null where the call does not give one.
const clang::Expr *argumentOf(const clang::CallExpr &call, const clang::ParmVarDecl &parameter);

/// Whether it is the `thread_rank()` of a cooperative group that is the whole block.
bool isRankInBlock(const clang::Expr &expression);
bool isBarrier(const clang::Stmt &statement);
bool isLoop(const clang::Stmt &statement);
/// The statement itself, without a `#pragma unroll` or braces that hold nothing else.
const clang::Stmt *bare(const clang::Stmt *statement);
/// Whether two expressions are written alike, and their names mean the same.
bool areAlike(const clang::Expr &a, const clang::Expr &b, const clang::ASTContext &context);

} // namespace cudalint
