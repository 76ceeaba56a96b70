#include "frontend/Helpers.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

using namespace clang;

/// Whether the caller or a constant gives the value as it is.
bool isHandedOn(const Expr &value, const ASTContext &context) {
  const Expr *bare = value.IgnoreParenCasts();
  if (const auto *member = dyn_cast<MemberExpr>(bare))
    return isHandedOn(*member->getBase(), context);
  const auto *name = dyn_cast<DeclRefExpr>(bare);
  return (name && isa<ParmVarDecl>(name->getDecl())) || isa<CXXThisExpr>(bare) || bare->isValueDependent() ||
         bare->isEvaluatable(context);
}

/// The values by which a statement picks an address, or the threads that go on.
SmallVector<const Expr *, 2> choicesOf(const Stmt &statement, const TranslationUnit &unit) {
  if (const auto *branch = dyn_cast<IfStmt>(&statement); branch && branch->getCond())
    return {branch->getCond()};
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(&statement))
    return {element->getIdx()};
  SmallVector<const Expr *, 2> operands;
  if (const auto *sum = dyn_cast<BinaryOperator>(&statement); sum && sum->getType()->isPointerType())
    operands = {sum->getLHS(), sum->getRHS()};
  if (const auto *call = dyn_cast<CallExpr>(&statement);
      call && call->getDirectCallee() && unit.isUserCode(call->getDirectCallee()->getLocation()))
    operands.append(call->arg_begin(), call->arg_end());
  llvm::erase_if(operands, [](const Expr *operand) { return !operand->getType()->isIntegerType(); });
  return operands;
}

bool isSharedVariable(const Stmt &statement) {
  const auto *name = dyn_cast<DeclRefExpr>(&statement);
  return name && name->getDecl()->hasAttr<CUDASharedAttr>();
}

bool isBarrier(const Stmt &statement) {
  const auto *name = dyn_cast<DeclRefExpr>(&statement);
  return name && name->getDecl()->getIdentifier() && name->getDecl()->getName().starts_with("__syncthreads");
}

StringRef outermostNamespaceOf(const Decl &declaration) {
  StringRef name;
  for (const DeclContext *scope = declaration.getDeclContext(); scope; scope = scope->getParent())
    if (const auto *space = dyn_cast<NamespaceDecl>(scope); space && !space->isAnonymousNamespace())
      name = space->getName();
  return name;
}

} // namespace

const HelperSorter::Helper &HelperSorter::helperOf(const FunctionDecl &function) {
  const auto [entry, isNew] = helpers_.try_emplace(&function);
  Helper &helper = entry->second;
  if (!isNew || !unit_.isUserCode(function.getLocation()))
    return helper;
  const ASTContext &context = unit_.context();
  helper.line = lineOnly(unit_.placeOf(context.getSourceManager().getExpansionLoc(function.getLocation())));
  helper.choosesAccess = isLambdaCallOperator(&function);
  forEachStatement(function.getBody(), [&](const Stmt &statement) {
    helper.ownsSharing |= isSharedVariable(statement) || isBarrier(statement);
    helper.choosesAccess =
        helper.choosesAccess || helper.ownsSharing || isa<ForStmt, WhileStmt, CXXForRangeStmt>(statement) ||
        (isa<DoStmt>(statement) && !isHandedOn(*cast<DoStmt>(statement).getCond(), context)) ||
        llvm::any_of(choicesOf(statement, unit_), [&](const Expr *value) { return !isHandedOn(*value, context); });
  });
  return helper;
}

/// Whether the way from the kernel's file leaves the project, or enters another repository or a folder for such code.
bool HelperSorter::isVendored(const std::string &file, const std::string &kernelFile) {
  const auto [entry, isNew] = vendored_.try_emplace({file, kernelFile});
  if (!isNew)
    return entry->second;
  const std::string &root = unit_.input().projectRoot;
  bool isFound = isWithin(kernelFile, root) && !isWithin(file, root);
  for (StringRef folder = llvm::sys::path::parent_path(file); !folder.empty() && !isWithin(kernelFile, folder);
       folder = llvm::sys::path::parent_path(folder)) {
    std::string name = llvm::sys::path::filename(folder).lower();
    std::erase_if(name, [](char each) { return each == '_' || each == '-'; });
    isFound |= llvm::is_contained({"thirdparty", "3rdparty", "vendor", "vendored", "extern", "external", "externals",
                                   "deps", "submodules", "sitepackages"},
                                  name) ||
               llvm::sys::fs::exists(folder + "/.git");
  }
  return entry->second = isFound;
}

std::set<SourcePlace> HelperSorter::passedHelpersOf(const Closure &closure, const FunctionDecl &kernel,
                                                    const std::string &kernelFile) {
  const StringRef kernelSpace = outermostNamespaceOf(kernel);
  std::set<SourcePlace> passed, kept;
  for (const FunctionDecl *function : closure.functions) {
    const Helper &helper = helperOf(*function);
    if (!helper.line.line || function == &kernel)
      continue;
    // A library that shares a repository with its users, as CuTe does with its examples, has only its name to show.
    const StringRef space = outermostNamespaceOf(*function);
    const bool isForeign = !space.empty() && space != kernelSpace && !helper.ownsSharing &&
                           llvm::sys::path::parent_path(helper.line.file) != llvm::sys::path::parent_path(kernelFile);
    (!helper.choosesAccess || isForeign || isVendored(helper.line.file, kernelFile) ? passed : kept)
        .insert(helper.line);
  }
  // Overloads from one macro, and the instantiations of one template, share a line.
  std::erase_if(passed, [&](const SourcePlace &line) { return kept.contains(line); });
  return passed;
}

} // namespace cudalint
