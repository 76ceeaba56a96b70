#include "rewrite/KernelSyntax.h"

#include "frontend/KernelDescription.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>

namespace cudalint {

using namespace clang;

KernelSyntax::KernelSyntax(const TranslationUnit &unit, DeviceClosures &closures, const KernelDefinition &definition,
                           StringRef instantiation)
    : unit_(unit) {
  const auto named = llvm::find_if(definition.instantiations,
                                   [&](const FunctionDecl *each) { return instantiationName(*each) == instantiation; });
  const Closure closure =
      closures.of(named == definition.instantiations.end() ? *definition.instantiations[0] : **named);
  variables_.assign(closure.variables.begin(), closure.variables.end());
  for (const FunctionDecl *function : closure.functions)
    if (unit.isUserCode(function->getLocation())) {
      functions_.push_back(function);
      add(function->getBody(), nullptr);
    }
}

void KernelSyntax::add(const Stmt *statement, const Stmt *parent) {
  if (!statement || !parents_.try_emplace(statement, parent).second)
    return;
  statements_.push_back(statement);
  if (const auto *name = dyn_cast<DeclRefExpr>(statement))
    uses_[name->getDecl()].push_back(name);
  if (const auto *group = dyn_cast<DeclStmt>(statement))
    for (const Decl *each : group->decls())
      if (const auto *variable = dyn_cast<VarDecl>(each))
        declarations_[variable] = group;
  // A lambda's body is a function of its own, and naming a variable to capture it is no use of it.
  if (!isa<LambdaExpr>(statement))
    for (const Stmt *child : statement->children())
      add(child, statement);
}

const Stmt *KernelSyntax::userOf(const Stmt &statement) const {
  const Stmt *user = parentOf(statement);
  while (isa_and_nonnull<ParenExpr, ImplicitCastExpr, FullExpr, MaterializeTemporaryExpr, CXXBindTemporaryExpr>(user))
    user = parentOf(*user);
  return user;
}

const Stmt &KernelSyntax::statementOf(const Stmt &node) const {
  const Stmt *parent = parentOf(node);
  const auto *branch = dyn_cast_or_null<IfStmt>(parent);
  const auto *loop = dyn_cast_or_null<ForStmt>(parent);
  const bool isWhole =
      !parent || isa<CompoundStmt>(parent) || (branch && (branch->getThen() == &node || branch->getElse() == &node)) ||
      (loop && loop->getBody() == &node) || (isa<WhileStmt>(parent) && cast<WhileStmt>(parent)->getBody() == &node);
  return isWhole ? node : statementOf(*parent); // NOLINT(bugprone-return-const-ref-from-parameter): the AST owns it.
}

const FunctionDecl &KernelSyntax::functionOf(const Stmt &statement) const {
  const Stmt *parent = parentOf(statement);
  return parent ? functionOf(*parent)
                : **llvm::find_if(functions_, [&](const FunctionDecl *each) { return each->getBody() == &statement; });
}

bool KernelSyntax::contains(const Stmt &outer, const Stmt &inner) const {
  const Stmt *parent = parentOf(inner);
  return &outer == &inner || (parent && contains(outer, *parent));
}

const Expr *KernelSyntax::expressionAt(const SourcePlace &place) const {
  for (const Stmt *statement : statements_)
    if (const auto *expression = dyn_cast<Expr>(statement);
        expression &&
        (unit_.placeOf(expression->getExprLoc()) == place || unit_.placeOf(expression->getBeginLoc()) == place))
      return expression;
  return nullptr;
}

const VarDecl *KernelSyntax::sharedVariableAt(const SourcePlace &place) const {
  const auto found = llvm::find_if(variables_, [&](const VarDecl *each) {
    return each->hasAttr<CUDASharedAttr>() && unit_.placeOf(each->getLocation()) == place;
  });
  return found == variables_.end() ? nullptr : *found;
}

std::vector<const DeclRefExpr *> KernelSyntax::usesOf(const ValueDecl &variable) const {
  return uses_.lookup(&variable);
}

bool KernelSyntax::hasUnseenUses(const VarDecl &variable) const {
  const SourceManager &sources = unit_.context().getSourceManager();
  const DeclStmt *declaration = declarationOf(variable);
  const FileID file = sources.getFileID(sources.getExpansionLoc(variable.getLocation()));
  const Stmt *scope = declaration ? parentOf(*declaration) : nullptr;
  llvm::DenseSet<const char *> seen{sources.getCharacterData(sources.getSpellingLoc(variable.getLocation()))};
  for (const DeclRefExpr *use : usesOf(variable))
    seen.insert(sources.getCharacterData(sources.getSpellingLoc(use->getLocation())));
  const SourceRange rest(variable.getLocation(), scope ? scope->getEndLoc() : sources.getLocForEndOfFile(file));
  return llvm::any_of(wordsOf(unit_.context(), rest), [&](StringRef word) {
    const char before = *std::prev(word.begin());
    return word == variable.getName() && !seen.contains(word.begin()) && before != '.' && before != '>';
  });
}

bool KernelSyntax::isModified(const VarDecl &variable) const {
  if (variable.getType().isConstQualified())
    return false;
  return llvm::any_of(usesOf(variable), [&](const DeclRefExpr *use) {
    const Stmt *parent = parentOf(*use);
    while (isa_and_nonnull<ParenExpr>(parent) ||
           (isa_and_nonnull<MemberExpr>(parent) && isa<FieldDecl>(cast<MemberExpr>(parent)->getMemberDecl())))
      parent = parentOf(*parent);
    const auto *conversion = dyn_cast_or_null<ImplicitCastExpr>(parent);
    return !conversion || (conversion->getCastKind() != CK_LValueToRValue && !conversion->getType().isConstQualified());
  });
}

std::string KernelSyntax::freshName(const FunctionDecl &function, StringRef wanted, bool inWholeFile) const {
  const std::vector<StringRef> words = wordsOf(unit_.context(), function.getSourceRange());
  const IdentifierTable &identifiers = unit_.context().Idents;
  for (unsigned number = 1;; ++number) {
    std::string name = wanted.str() + (number > 1 ? std::to_string(number) : "");
    const auto known = identifiers.find(name);
    if (!llvm::is_contained(words, name) &&
        (known == identifiers.end() || (!inWholeFile && !known->second->hasMacroDefinition())))
      return name;
  }
}

const VarDecl *variableIn(const Expr *expression) {
  const auto *name = expression ? dyn_cast<DeclRefExpr>(expression->IgnoreParenImpCasts()) : nullptr;
  return name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
}

bool isBarrier(const Stmt &statement) {
  const auto *expression = dyn_cast<Expr>(&statement);
  const auto *call = expression ? dyn_cast<CallExpr>(expression->IgnoreImplicit()) : nullptr;
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  if (!callee || !callee->getIdentifier())
    return false;
  const auto *method = dyn_cast<CXXMethodDecl>(callee);
  const CXXRecordDecl *group = method                    ? method->getParent()
                               : call->getNumArgs() == 1 ? call->getArg(0)->getType()->getAsCXXRecordDecl()
                                                         : nullptr;
  return callee->getName() == "__syncthreads" ||
         (callee->getName() == "sync" && group && group->getName() == "thread_block");
}

} // namespace cudalint
