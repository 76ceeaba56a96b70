// The functions and variables of the user's files, gathered in one walk over the AST.
#pragma once

#include "frontend/TranslationUnit.h"

#include <clang/AST/Decl.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringMap.h>

namespace cudalint {

struct KernelDefinition {
  clang::FunctionDecl *written = nullptr;            ///< For a template, its pattern.
  std::vector<clang::FunctionDecl *> instantiations; ///< With those that failed, which have no body.
};

struct UnitIndex {
  explicit UnitIndex(const TranslationUnit &unit);

  std::vector<KernelDefinition> kernels;
  llvm::SetVector<const clang::FunctionDecl *>
      hostFunctions; ///< With bodies, and instantiated where they are templates.
  llvm::SetVector<const clang::FunctionDecl *> deviceFunctions; ///< Likewise, and without the kernels.
  std::vector<const clang::Decl *> specializations;             ///< Of functions and classes, each template's in order.
  /// Declarations outside functions that an error spoiled. Clang drops code that uses them, and says nothing.
  llvm::StringMap<const clang::NamedDecl *> invalidNames;
};

bool isKernel(const clang::FunctionDecl &function);
/// From `__launch_bounds__`, or 0.
unsigned maxThreadsOf(const clang::FunctionDecl &kernel);

/// Calls `visit` on the statement and all that it contains, with default arguments but without the bodies of lambdas.
void forEachStatement(const clang::Stmt *statement, llvm::function_ref<void(const clang::Stmt &)> visit);

} // namespace cudalint
