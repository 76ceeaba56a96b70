#include "frontend/host/OptIns.h"

#include "frontend/RawTokens.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>

namespace cudalint {
namespace {

using namespace clang;

bool namesAttribute(StringRef text) {
  return text.contains("MaxDynamicSharedMemorySize") || text.contains("MAX_DYNAMIC_SHARED_SIZE_BYTES");
}

size_t mentionsIn(const TranslationUnit &unit) {
  const SourceManager &sources = unit.context().getSourceManager();
  size_t mentions = 0;
  for (const FileID file : llvm::make_second_range(unit.userFiles()))
    if (const StringRef text = sources.getBufferData(file); namesAttribute(text))
      mentions += llvm::count_if(rawTokensOf(text), [](const RawToken &token) { return namesAttribute(token.text); });
  return mentions;
}

const FunctionDecl *kernelIn(const Stmt &statement) {
  const auto *name = dyn_cast<DeclRefExpr>(&statement);
  const auto *function = name ? dyn_cast<FunctionDecl>(name->getDecl()) : nullptr;
  return function && isKernel(*function) ? function->getCanonicalDecl() : nullptr;
}

/// The statement's own, or those in the global pointer or table that it names. `seen` has the variables already read.
void addKernelsNamedBy(const Stmt &statement, llvm::DenseSet<const FunctionDecl *> &kernels,
                       llvm::DenseSet<const VarDecl *> &seen) {
  const auto *name = dyn_cast<DeclRefExpr>(&statement);
  const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  if (const FunctionDecl *kernel = kernelIn(statement))
    kernels.insert(kernel);
  else if (variable && variable->hasGlobalStorage() && seen.insert(variable).second)
    forEachStatement(variable->getAnyInitializer(), [&](const Stmt &part) { addKernelsNamedBy(part, kernels, seen); });
}

} // namespace

OptIns::OptIns(const TranslationUnit &unit, const HostCalls &calls) : written_(mentionsIn(unit)) {
  llvm::DenseSet<const VarDecl *> variables;
  for (const FunctionDecl *function : llvm::make_first_range(calls.functions())) {
    llvm::DenseSet<const Stmt *> launched;
    forEachStatement(function->getBody(), [&](const Stmt &statement) {
      const auto *call = dyn_cast<CallExpr>(&statement);
      const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
      if (isa<CUDAKernelCallExpr>(statement))
        launched.insert(call->getCallee()->IgnoreParenImpCasts());
      else if (isa<RecoveryExpr>(statement) ||
               (callee && !calls.find(callee->getDefinition()) && !callee->getNameAsString().starts_with("cuda")))
        for (const Stmt *operand : statement.children())
          forEachStatement(operand, [&](const Stmt &part) {
            if (const FunctionDecl *kernel = kernelIn(part))
              handedOver_.insert(kernel);
          });
      if (!launched.contains(&statement))
        addKernelsNamedBy(statement, named_, variables);
      if (const auto *name = dyn_cast<DeclRefExpr>(&statement);
          name && name->getDecl()->getIdentifier() && namesAttribute(name->getDecl()->getName()))
        parsed_.insert(unit.context().getSourceManager().getSpellingLoc(name->getLocation()));
    });
  }
}

bool OptIns::mayCover(const FunctionDecl &kernel) const {
  return !kernel.isDefined() || written_ > parsed_.size() ||
         (named_.contains(&kernel) && (!parsed_.empty() || handedOver_.contains(&kernel)));
}

} // namespace cudalint
