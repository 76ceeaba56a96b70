// The host's call graph: which functions lead to a launch, and which global variables never change.
#pragma once

#include "frontend/UnitIndex.h"

#include <llvm/ADT/MapVector.h>

namespace cudalint {

/// The runtime's functions that launch a kernel, besides `<<<>>>`.
enum class LaunchApi : uint8_t { None, ArgumentArray, Config, ConfigAndArray };
LaunchApi launchApiOf(const clang::FunctionDecl &function);

class HostCalls {
public:
  HostCalls(const TranslationUnit &unit, const UnitIndex &index);

  struct Function {
    llvm::SmallSetVector<const clang::FunctionDecl *, 4> callees;
    std::vector<const clang::Stmt *> launches;
    llvm::SmallSetVector<const clang::ValueDecl *, 2> changedCaptures; ///< Of a lambda: variables and fields.
    unsigned size = 0;                                                 ///< In AST nodes.
    bool leadsToLaunch = false;
    bool isCalled = false;
  };

  /// The user's host functions, lambdas among them.
  const llvm::MapVector<const clang::FunctionDecl *, Function> &functions() const { return functions_; }
  const Function *find(const clang::FunctionDecl *definition) const;
  bool mayChange(const clang::VarDecl &global) const { return changed_.contains(global.getCanonicalDecl()); }
  /// The global variables that code in another file may change.
  llvm::ArrayRef<const clang::VarDecl *> exported() const { return exported_.getArrayRef(); }
  /// The functions that are named other than to call them.
  llvm::ArrayRef<const clang::FunctionDecl *> pointedTo() const { return pointedTo_.getArrayRef(); }
  bool isOverridden(const clang::FunctionDecl *method) const {
    return method && overridden_.contains(method->getCanonicalDecl());
  }
  /// Whether it is a label that a `goto` further down names.
  bool isJumpedBackTo(const clang::Stmt *label) const { return loopLabels_.contains(label); }

private:
  Function scan(const TranslationUnit &unit, const clang::FunctionDecl &definition);
  void noteOverridden(const clang::CXXMethodDecl &overrider);

  llvm::MapVector<const clang::FunctionDecl *, Function> functions_;
  llvm::DenseSet<const clang::VarDecl *> changed_;
  llvm::SetVector<const clang::VarDecl *> exported_;
  llvm::SetVector<const clang::FunctionDecl *> pointedTo_;
  llvm::DenseSet<const clang::FunctionDecl *> overridden_;
  llvm::DenseSet<const clang::Stmt *> loopLabels_;
};

} // namespace cudalint
