#include "rewrite/KernelSyntax.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/StmtCXX.h>

namespace cudalint {

using namespace clang;

namespace {

/// Whether the statement only takes the value or the size of the object that it is given.
bool isLoad(const Stmt *statement) {
  const auto *conversion = dyn_cast_or_null<CastExpr>(statement);
  const auto *member = dyn_cast_or_null<MemberExpr>(statement);
  return isa_and_nonnull<UnaryExprOrTypeTraitExpr>(statement) ||
         (member && !member->getMemberDecl()->isCXXInstanceMember()) ||
         (conversion && (llvm::is_contained({CK_LValueToRValue, CK_ToVoid}, conversion->getCastKind()) ||
                         (isa<ImplicitCastExpr>(conversion) && conversion->getType().isConstQualified())));
}

} // namespace

KernelSyntax::KernelSyntax(const TranslationUnit &unit, const SourceWords &words, const Closure &closure)
    : unit_(unit), words_(words), callsOtherFiles_(!closure.undefined.empty()) {
  llvm::copy_if(closure.variables, std::back_inserter(sharedVariables_),
                [](const VarDecl *each) { return each->hasAttr<CUDASharedAttr>(); });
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
  if (const auto *call = dyn_cast<CallExpr>(statement); call && call->getDirectCallee())
    calls_[call->getDirectCallee()->getDefinition()].push_back(call);
  // A lambda's body is a function of its own, and naming a variable to capture it is no use of it.
  if (const auto *lambda = dyn_cast<LambdaExpr>(statement)) {
    for (const auto &[capture, value] : llvm::zip(lambda->captures(), lambda->capture_inits()))
      add(lambda->isInitCapture(&capture) ? value : nullptr, statement);
    return;
  }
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
  const auto found =
      llvm::find_if(sharedVariables_, [&](const VarDecl *each) { return unit_.placeOf(each->getLocation()) == place; });
  return found == sharedVariables_.end() ? nullptr : *found;
}

std::vector<const DeclRefExpr *> KernelSyntax::usesOf(const ValueDecl &variable) const {
  return uses_.lookup(&variable);
}

bool KernelSyntax::hasOtherCallers(const FunctionDecl &function) const {
  if (&function == &kernel())
    return false;
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  if (!calls_.contains(&function) || !function.getIdentifier() || (method && method->isVirtual()))
    return true;
  return llvm::any_of(function.redecls(), [&](const FunctionDecl *declaration) {
    return llvm::any_of(usesOf(*declaration), [&](const DeclRefExpr *use) {
      const auto *call = dyn_cast_or_null<CallExpr>(userOf(*use));
      return !call || call->getCallee()->IgnoreParenImpCasts() != use;
    });
  });
}

const Stmt &KernelSyntax::withFields(const Stmt &use) const {
  const Stmt *whole = &use;
  for (const Stmt *parent = parentOf(use);
       isa_and_nonnull<ParenExpr>(parent) ||
       (isa_and_nonnull<ConditionalOperator>(parent) && isLoad(parentOf(*parent))) ||
       (isa_and_nonnull<MemberExpr>(parent) && isa<FieldDecl>(cast<MemberExpr>(parent)->getMemberDecl()));
       parent = parentOf(*parent))
    whole = parent;
  return *whole;
}

std::vector<const Expr *> KernelSyntax::changesOf(const VarDecl &variable) const {
  std::vector<const Expr *> changes;
  for (const DeclRefExpr *use : usesOf(variable))
    if (const Stmt &object = withFields(*use); parentOf(object) && changedBy(*parentOf(object)) == &object)
      changes.push_back(cast<Expr>(parentOf(object)));
  return changes;
}

bool KernelSyntax::isExposed(const VarDecl &variable) const {
  if (variable.getType().isConstant(unit_.context()))
    return false;
  const auto isHarmless = [&](const DeclRefExpr *use) {
    const Stmt *object = &withFields(*use);
    // An assignment and a prefix increment stand for the variable in their turn.
    while (parentOf(*object) && changedBy(*parentOf(*object)) == object)
      object = &withFields(*parentOf(*object));
    const Stmt *parent = parentOf(*object);
    const auto *sequence = dyn_cast_or_null<BinaryOperator>(parent);
    return !cast<Expr>(object)->isGLValue() || isLoad(parent) || cast<Expr>(object)->getType().isConstQualified() ||
           (sequence && sequence->isCommaOp() && !isa<Expr>(userOf(*sequence))) ||
           !isa_and_nonnull<Expr, DeclStmt, ReturnStmt, AsmStmt>(parent);
  };
  return !llvm::all_of(usesOf(variable), isHarmless);
}

unsigned KernelSyntax::countNamed(const FunctionDecl &function, StringRef name) const {
  std::set<const Decl *> declared(function.decls_begin(), function.decls_end());
  declared.insert(function.param_begin(), function.param_end());
  forEachStatement(function.getBody(), [&](const Stmt &statement) {
    if (const auto *group = dyn_cast<DeclStmt>(&statement))
      declared.insert(group->decl_begin(), group->decl_end());
  });
  if (const FunctionTemplateDecl *pattern = function.getPrimaryTemplate())
    declared.insert(pattern->getTemplateParameters()->begin(), pattern->getTemplateParameters()->end());
  return llvm::count_if(declared, [&](const Decl *each) {
    const auto *opened = dyn_cast<UsingDirectiveDecl>(each);
    return opened ? !opened->getNominatedNamespace()->lookup(&unit_.context().Idents.get(name)).empty()
                  : isa<NamedDecl>(each) && cast<NamedDecl>(each)->getNameAsString() == name;
  });
}

std::string KernelSyntax::freshName(StringRef wanted, ArrayRef<const Word *> words) const {
  const IdentifierTable &identifiers = unit_.context().Idents;
  for (unsigned number = 1;; ++number) {
    std::string name = wanted.str() + (number > 1 ? std::to_string(number) : "");
    const auto known = identifiers.find(name);
    if (words.empty() ? known == identifiers.end() && words_.occurrencesOf(name).empty()
                      : words_.macrosNamed(name).empty() && !hasWord(words, name) &&
                            (known == identifiers.end() || !known->second->hasMacroDefinition()))
      return name;
  }
}

const VarDecl *variableIn(const Expr *expression) {
  const auto *name = expression ? dyn_cast<DeclRefExpr>(expression->IgnoreParenImpCasts()) : nullptr;
  return name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
}

std::optional<unsigned> axisIn(const Expr &expression, StringRef builtIn) {
  const auto *property = dyn_cast<PseudoObjectExpr>(expression.IgnoreParenImpCasts());
  const auto *component =
      property ? dyn_cast<MSPropertyRefExpr>(property->getSyntacticForm()->IgnoreParens()) : nullptr;
  const auto *base = component ? dyn_cast<OpaqueValueExpr>(component->getBaseExpr()) : nullptr;
  const VarDecl *variable = variableIn(base ? base->getSourceExpr() : nullptr);
  if (!variable || variable->getName() != builtIn)
    return std::nullopt;
  return component->getPropertyDecl()->getName()[0] - 'x';
}

const Expr *changedBy(const Stmt &statement) {
  if (const auto *assignment = dyn_cast<BinaryOperator>(&statement); assignment && assignment->isAssignmentOp())
    return assignment->getLHS();
  const auto *step = dyn_cast<UnaryOperator>(&statement);
  return step && step->isIncrementDecrementOp() ? step->getSubExpr() : nullptr;
}

const Expr *argumentOf(const CallExpr &call, const ParmVarDecl &parameter) {
  const bool startsWithObject = isa<CXXOperatorCallExpr>(call) && isa<CXXMethodDecl>(call.getDirectCallee());
  const unsigned index = parameter.getFunctionScopeIndex() + (startsWithObject ? 1 : 0);
  return index < call.getNumArgs() ? call.getArg(index) : nullptr;
}

bool isRankInBlock(const Expr &expression) {
  const auto *call = dyn_cast<CallExpr>(&expression);
  const auto *method = call ? dyn_cast_or_null<CXXMethodDecl>(call->getDirectCallee()) : nullptr;
  return method && method->getNameAsString() == "thread_rank" && method->getParent()->getName() == "thread_block";
}

bool isLoop(const Stmt &statement) { return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(statement); }

const Stmt *bare(const Stmt *statement) {
  if (const auto *hinted = dyn_cast_or_null<AttributedStmt>(statement))
    return bare(hinted->getSubStmt());
  const auto *block = dyn_cast_or_null<CompoundStmt>(statement);
  return block && block->size() == 1 ? bare(block->body_front()) : statement;
}

bool areAlike(const Expr &a, const Expr &b, const ASTContext &context) {
  llvm::FoldingSetNodeID left, right;
  a.IgnoreParenImpCasts()->Profile(left, context, /*Canonical=*/false);
  b.IgnoreParenImpCasts()->Profile(right, context, /*Canonical=*/false);
  return left == right;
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
